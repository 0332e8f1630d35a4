// The language models that VS Code has, such as Copilot's, and the names that askbase gives them.
import type * as vscode from 'vscode';
import { lm } from './lm';

export const PREFIX = 'vscode:';

/** Copilot Chat lists these for its agents' own pickers. They answer any request with nothing. */
const SILENT_VENDOR = /^(copilotcli|claude-code|agent-host-.*)$/;

/** The best to start with comes first. Listing them sends nothing to any of them. */
export async function editorModels(): Promise<vscode.LanguageModelChat[]> {
  const rank = ({ vendor, id }: vscode.LanguageModelChat) =>
    vendor !== 'copilot' ? 2 : id !== 'auto' ? 1 : 0;
  try {
    const models = (await lm?.selectChatModels?.()) ?? [];
    return models
      .filter(({ vendor }) => !SILENT_VENDOR.test(vendor))
      .sort((a, b) => rank(a) - rank(b));
  } catch {
    // A fork may have the function, and nothing behind it.
    return [];
  }
}

/** Two vendors may use one id, so a choice is saved with its vendor. */
export function idOf({ vendor, id }: vscode.LanguageModelChat): string {
  return `${vendor}/${id}`;
}

export async function findModel(id: string): Promise<vscode.LanguageModelChat | undefined> {
  const models = await editorModels();
  return models.find((model) => idOf(model) === id) ?? models.find((model) => model.id === id);
}
