// How failures reach the user.
import * as vscode from 'vscode';

/** Runs an action, and shows its failure as one line. */
export async function attempt(action: () => unknown): Promise<void> {
  try {
    await action();
  } catch (error) {
    void vscode.window.showErrorMessage(`askbase: ${withoutLinks(messageOf(error))}`);
  }
}

function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** A notification makes links of `[text](command:…)`, and its text may come from a file. */
export function withoutLinks(text: string): string {
  return text.replaceAll('](', '] (');
}
