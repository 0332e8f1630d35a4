// Offers `askbase mcp` to the editor's own agent, which starts it when it needs the tools.
import * as vscode from 'vscode';
import { lm } from './lm';
import { serverCommand } from './server';
import { userSetting } from './settings';

/** As in `contributes.mcpServerDefinitionProviders`. */
const PROVIDER_ID = 'askbase';

/** One server for each folder, so that the paths in a result are that folder's own. */
export function offerMcpServers(context: vscode.ExtensionContext): { dispose(): unknown }[] {
  if (!lm?.registerMcpServerDefinitionProvider) return [];

  const define = (folder: vscode.WorkspaceFolder, label: string) => {
    const args = ['mcp', `--root=${folder.uri.fsPath}`, ...flags('exclude'), ...flags('include')];
    const definition = new vscode.McpStdioServerDefinition(label, serverCommand(context), args);
    // Windows looks for a bare name in the current folder first, so that is not the workspace.
    definition.cwd = context.extensionUri;
    return definition;
  };
  const provideMcpServerDefinitions = () => {
    const folders = vscode.workspace.workspaceFolders ?? [];
    return folders
      .filter((folder) => folder.uri.scheme === 'file')
      .map((folder) => define(folder, folders.length > 1 ? `askbase (${folder.name})` : 'askbase'));
  };

  const changed = new vscode.EventEmitter<void>();
  return [
    changed,
    lm.registerMcpServerDefinitionProvider(PROVIDER_ID, {
      onDidChangeMcpServerDefinitions: changed.event,
      provideMcpServerDefinitions,
    }),
    vscode.workspace.onDidChangeWorkspaceFolders(() => changed.fire()),
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration('askbase')) changed.fire();
    }),
  ];
}

/** The server cannot read the editor's settings, and the file policy must hold there too. */
function flags(setting: 'exclude' | 'include'): string[] {
  const patterns = [userSetting(setting) ?? []].flat().filter((it) => typeof it === 'string');
  return patterns.map((pattern) => `--${setting}=${pattern}`);
}
