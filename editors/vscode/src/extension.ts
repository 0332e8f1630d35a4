// The entry point: makes the parts, and connects them to VS Code and to the server.
import * as vscode from 'vscode';
import { commands, serve } from './commands';
import { offerEditorModel } from './model-offer';
import { offerMcpServers } from './mcp';
import { attempt } from './notify';
import { VIEW_ID } from './panel';
import { createParts, type Parts } from './parts';
import type { Server } from './server';
import type { Status } from './shared/messages';
import type { EventParams } from './shared/protocol';
import { StatusItem } from './status-item';
import { lastLine } from './subject';
import { serveVersions } from './versions';

let running: Server | undefined;

export function activate(context: vscode.ExtensionContext): void {
  const parts = createParts(context);
  const { server, panel, attachment, citations, proposals } = parts;
  running = server;
  listenToServer(parts);
  panel.onMessage((message) => attempt(() => serve(parts, message)));

  context.subscriptions.push(
    citations,
    showStatus(parts),
    ...offerMcpServers(context),
    offerEditorModel(panel),
    ...Object.entries(commands(parts)).map(([name, action]) =>
      vscode.commands.registerCommand(`askbase.${name}`, () => attempt(action)),
    ),
    vscode.window.registerWebviewViewProvider(VIEW_ID, panel, {
      webviewOptions: { retainContextWhenHidden: true },
    }),
    proposals.files.register(),
    serveVersions(server),
    attachment.followEditor(),
    vscode.workspace.onDidChangeWorkspaceFolders(() => panel.postThread()),
    vscode.workspace.onDidChangeConfiguration(async (change) => {
      if (change.affectsConfiguration('askbase.serverPath')) {
        await vscode.commands.executeCommand('askbase.restart');
      } else if (change.affectsConfiguration('askbase')) {
        await attempt(() => server.sendSettings());
      }
    }),
    context.secrets.onDidChange(() => attempt(() => server.sendSettings())),
  );
}

export async function deactivate(): Promise<void> {
  await running?.stop();
}

function listenToServer(parts: Parts): void {
  const { server, conversation, panel, attachment, asking, citations, notes, proposals } = parts;
  server.on('event', (params) => void attempt(() => onEvent(parts, params)));
  server.on('changed', ({ thread, note }) => {
    if (note) void conversation.refreshTour();
    else if (thread === conversation.id) void conversation.refresh();
  });
  server.on('show', (shown) => {
    void attempt(() => {
      if (shown.type === 'note') return notes.show(shown.note);
      if (shown.type === 'review') return proposals.show(shown);
      conversation.show(shown.thread, shown.answers);
      return panel.reveal();
    });
  });
  server.actions = {
    ask: (question) => attempt(() => asking.fromAction(question)),
    apply: ({ thread, proposal }) =>
      attempt(() => proposals.accept({ thread, proposal: String(proposal) })),
  };
  server.onShowDocument = async (uri, range) => {
    if (range) await citations.show(uri, range.start.line + 1, lastLine(range));
    else await vscode.window.showTextDocument(uri);
  };

  // New folders or settings change what the server shows. A window can even start before its
  // folders are known, and only then can its thread be read.
  const catchUp = () => {
    void conversation.refresh();
    void conversation.refreshTour();
    void notes.offer();
    attachment.draw();
  };
  conversation.onChange((what) => what === 'thread' && notes.offer());
  server.on('status', catchUp);
  panel.onShown(catchUp);
  server.onLifeChange((life) => {
    if (life === 'ready') {
      catchUp();
    } else {
      if (asking.isUnanswered) asking.takeBack();
      conversation.fail('The server stopped before it answered.');
    }
  });
}

async function onEvent(parts: Parts, params: EventParams) {
  const { conversation, panel, asking, citations } = parts;
  const { event } = params;
  const shown = conversation.receive(params);
  if (event.type === 'asked') {
    await panel.reveal();
  } else if (event.type === 'failed') {
    asking.takeBack(params.run);
    if (!shown) throw new Error(event.message);
  } else if (event.type === 'answer' && event.answer.stop !== 'cancelled') {
    citations.restart();
    if (shown && panel.visible) return;
    const news = event.answer.pending ? 'askbase waits for your reply.' : 'askbase has an answer.';
    if (await vscode.window.showInformationMessage(news, 'Show')) {
      if (conversation.id !== event.answer.thread) conversation.show(event.answer.thread);
      await Promise.all([conversation.refresh(), panel.reveal()]);
    }
  }
}

/** Starts the server, and keeps the status item and the page informed of it. */
function showStatus({ server, conversation, panel }: Parts): StatusItem {
  const item = new StatusItem();
  const show = (status: Status) => {
    item.status = status;
    item.draw(conversation.running);
    panel.post({ type: 'status', status });
  };
  // A failure to start arrives as a change of life.
  const fetch = () => server.command('status', {}).then(show, () => undefined);

  server.on('status', show);
  server.onLifeChange((life) => {
    if (life === 'ready') void fetch();
    if (life instanceof Error) show({ ...item.status, error: life.message });
  });
  panel.onMessage(({ type }) => {
    if (type === 'ready') show(item.status);
  });
  conversation.onChange((what) => {
    if (what === 'run') return;
    item.draw(conversation.running);
    void vscode.commands.executeCommand('setContext', 'askbase.running', conversation.running);
  });
  item.draw(false);
  void fetch();
  return item;
}
