// Shows a proposal in the diff editor, and accepts, rejects or undoes it.
import * as vscode from 'vscode';
import { withoutLinks } from './notify';
import type { Server } from './server';
import type { ProposalId, Review } from './shared/protocol';

export const SCHEME = 'askbase-proposal';

type Side = 'before' | 'after';

export class Proposals implements vscode.TextDocumentContentProvider {
  private readonly changed = new vscode.EventEmitter<vscode.Uri>();
  readonly onDidChange = this.changed.event;

  constructor(private readonly server: Server) {}

  /** Each side's address names its proposal, so a diff survives a reload of the window. */
  async provideTextDocumentContent(uri: vscode.Uri): Promise<string> {
    const review = await this.server.command('review', idOf(uri));
    return review[uri.fragment as Side] ?? '';
  }

  async show({ thread, proposal, path, before, conflict }: Review): Promise<void> {
    const query = JSON.stringify({ thread, proposal });
    const sides = (['before', 'after'] satisfies Side[]).map((fragment) =>
      vscode.Uri.from({ scheme: SCHEME, path: `/${path}`, query, fragment }),
    );
    // VS Code may still hold the text of an earlier look at this proposal.
    sides.forEach((side) => this.changed.fire(side));
    const title = `${path} (${before === null ? 'proposed file' : 'proposed change'})`;
    await vscode.commands.executeCommand('vscode.diff', ...sides, title, { preview: false });
    if (conflict) throw new Error(conflict);
  }

  async review(id: ProposalId): Promise<void> {
    await this.show(await this.server.command('review', id));
  }

  /** Applies the proposal and saves its file, unless that would save the user's own edits too. */
  async accept(id: ProposalId = activeId()): Promise<void> {
    const review = await this.server.command('review', id);
    const uri = vscode.Uri.parse(review.uri);
    const wasDirty = vscode.workspace.textDocuments.some(
      (document) => document.isDirty && document.uri.toString() === uri.toString(),
    );
    await this.server.command('apply', id);
    await closeDiff(id);
    const { document } = await vscode.window.showTextDocument(uri, { preview: false });
    if (!wasDirty) await document.save();
    void offerUndo(document, `${wasDirty ? 'Changed' : 'Saved'} ${review.path}.`, !wasDirty);
  }

  /** Rejects the proposal. A comment has the agent try again. */
  async reject(id: ProposalId = activeId()): Promise<void> {
    const comment = await vscode.window.showInputBox({
      title: 'Reject the proposal',
      prompt: 'Say what should change to have the agent try again, or leave this empty.',
    });
    if (comment === undefined) return;
    await this.server.command('reject', { ...id, comment: comment.trim() || undefined });
    await closeDiff(id);
  }
}

async function offerUndo(document: vscode.TextDocument, done: string, save: boolean) {
  const { version } = document;
  if (!(await vscode.window.showInformationMessage(withoutLinks(done), 'Undo'))) return;
  await vscode.window.showTextDocument(document.uri);
  if (document.isClosed || document.version !== version) {
    void vscode.window.showWarningMessage('The file has changed since. Use Undo in its editor.');
    return;
  }
  await vscode.commands.executeCommand('undo');
  if (save) await document.save();
}

function idOf(uri: vscode.Uri): ProposalId {
  return JSON.parse(uri.query) as ProposalId;
}

function shownIn(tab?: vscode.Tab): ProposalId | undefined {
  const isProposal =
    tab?.input instanceof vscode.TabInputTextDiff && tab.input.modified.scheme === SCHEME;
  return isProposal ? idOf(tab.input.modified) : undefined;
}

function activeId(): ProposalId {
  const id = shownIn(vscode.window.tabGroups.activeTabGroup.activeTab);
  if (!id) throw new Error('No proposal is on review in this editor.');
  return id;
}

async function closeDiff({ thread, proposal }: ProposalId): Promise<void> {
  const tabs = vscode.window.tabGroups.all.flatMap((group) => group.tabs);
  await vscode.window.tabGroups.close(
    tabs.filter((tab) => {
      const shown = shownIn(tab);
      return shown?.thread === thread && shown.proposal === proposal;
    }),
  );
}
