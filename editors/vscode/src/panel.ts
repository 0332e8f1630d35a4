// The side-bar view: serves its page, and keeps that page up to date.
import { randomUUID } from 'node:crypto';
import { setTimeout } from 'node:timers/promises';
import * as vscode from 'vscode';
import type { Conversation } from './conversation';
import type { Server } from './server';
import type { FromPage, ToPage } from './shared/messages';
import { hasFolder } from './subject';

export const VIEW_ID = 'askbase.panel';

/** A model sends hundreds of pieces a second; they are drawn together at about this pace. */
const REDRAW_MS = 40;

export class Panel implements vscode.WebviewViewProvider {
  private view?: vscode.WebviewView;
  private pageIsReady = false;
  /** The newest message of each type, for a page that has yet to load. */
  private readonly unsent = new Map<string, ToPage>();
  private streaming = false;
  private runHasChanged = false;

  private readonly received = new vscode.EventEmitter<FromPage>();
  readonly onMessage = this.received.event;

  private readonly shown = new vscode.EventEmitter<void>();
  /** Fires when the page has loaded, and when it comes back into view. */
  readonly onShown = this.shown.event;

  constructor(
    private readonly assets: vscode.Uri,
    private readonly server: Server,
    private readonly conversation: Conversation,
  ) {
    conversation.onChange((what) => {
      if (what === 'thread') this.postThread();
      else void this.streamRun();
    });
  }

  resolveWebviewView(view: vscode.WebviewView): void {
    this.view = view;
    view.webview.options = { enableScripts: true, localResourceRoots: [this.assets] };
    view.webview.html = page(view.webview, this.assets);
    view.webview.onDidReceiveMessage((message: FromPage) => {
      if (message.type === 'ready') this.greet();
      this.received.fire(message);
    });
    view.onDidChangeVisibility(() => {
      if (view.visible) this.shown.fire();
    });
    view.onDidDispose(() => {
      this.view = undefined;
      this.pageIsReady = false;
    });
  }

  get visible(): boolean {
    return this.view?.visible ?? false;
  }

  post(message: ToPage): void {
    if (this.pageIsReady) void this.view?.webview.postMessage(message);
    else this.unsent.set(message.type, message);
  }

  /** Shows the view, and leaves the focus where it is. */
  async reveal(): Promise<void> {
    await vscode.commands.executeCommand(`${VIEW_ID}.focus`, { preserveFocus: true });
  }

  async focusPrompt(): Promise<void> {
    await vscode.commands.executeCommand(`${VIEW_ID}.focus`);
    this.post({ type: 'focus' });
  }

  private greet(): void {
    this.pageIsReady = true;
    for (const message of this.unsent.values()) this.post(message);
    this.unsent.clear();
    this.postThread();
    this.shown.fire();
  }

  postThread(): void {
    const { tour, answers, run } = this.conversation;
    this.post({ type: 'thread', tour, answers, run, hasFolder: hasFolder() });
  }

  /** Has the server render the newest text. One rendering is in flight, so none can pile up. */
  private async streamRun(): Promise<void> {
    this.runHasChanged = true;
    if (this.streaming) return;
    this.streaming = true;
    while (this.runHasChanged) {
      this.runHasChanged = false;
      const { run } = this.conversation;
      for (const step of run?.steps ?? []) {
        if (step.type === 'text' && step.rendered !== step.text.length) {
          step.rendered = step.text.length;
          const reply = this.server.command('render', { text: step.text });
          step.html = (await reply.catch(() => step)).html;
        }
      }
      if (run && run === this.conversation.run) this.post({ type: 'run', run });
      await setTimeout(REDRAW_MS);
    }
    this.streaming = false;
  }
}

/** The policy lets the page run its own scripts, and load nothing from any network. */
function page(webview: vscode.Webview, assets: vscode.Uri): string {
  const nonce = randomUUID();
  const asset = (name: string) =>
    webview.asWebviewUri(vscode.Uri.joinPath(assets, name)).toString();
  const policy = [
    "default-src 'none'",
    `script-src 'nonce-${nonce}'`,
    `style-src ${webview.cspSource}`,
    `font-src ${webview.cspSource}`,
    // Only for diagrams: an answer's HTML holds no image.
    'img-src data:',
    "base-uri 'none'",
    "form-action 'none'",
  ];
  return `<!doctype html>
    <html lang="en">
      <head>
        <meta charset="utf-8">
        <meta http-equiv="Content-Security-Policy" content="${policy.join('; ')}">
        <meta name="viewport" content="width=device-width, initial-scale=1">
        <link rel="stylesheet" href="${asset('panel.css')}">
        <title>askbase</title>
      </head>
      <body><script type="module" nonce="${nonce}" src="${asset('panel.js')}"></script></body>
    </html>`;
}
