// The status bar item: the model in use, a run in progress, or what is wrong.
import * as vscode from 'vscode';
import type { Status } from './shared/messages';

export class StatusItem implements vscode.Disposable {
  status: Status = { model: null, warnings: [], error: null };
  private readonly item = vscode.window.createStatusBarItem(
    'askbase',
    vscode.StatusBarAlignment.Right,
  );

  constructor() {
    this.item.name = 'askbase';
    this.item.show();
  }

  draw(running: boolean): void {
    const { model, warnings, error } = this.status;
    const icon = running ? 'stop-circle' : error ? 'warning' : 'comment-discussion';
    this.item.text = `$(${icon}) askbase: ${model?.replace(/^[^:]*:/, '') ?? 'local'}`;
    this.item.command = running ? 'askbase.stop' : 'askbase.chooseModel';
    const action = running ? 'Stop the answer' : 'Choose a model';
    this.item.tooltip = [error, ...warnings, action].filter(Boolean).join('\n');
    this.item.backgroundColor = error
      ? new vscode.ThemeColor('statusBarItem.warningBackground')
      : undefined;
  }

  dispose(): void {
    this.item.dispose();
  }
}
