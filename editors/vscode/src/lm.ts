// VS Code's API for language models and MCP servers. Its forks leave out some of it, or all.
import * as vscode from 'vscode';

export const lm = vscode.lm as Partial<typeof vscode.lm> | undefined;
