// Shows a proposal in the diff editor, and accepts, rejects or undoes it.
import { open } from 'node:fs/promises';
import * as vscode from 'vscode';
import { attempt, withoutLinks } from './notify';
import { ReadOnlyFiles } from './read-only-files';
import type { Server } from './server';
import type { ProposalId } from './shared/messages';
import type { Review } from './shared/protocol';

const SCHEME = 'askbase-proposal';

type Side = 'before' | 'after';

export class Proposals {
  /** Each side's address names its proposal, so a diff survives a reload of the window. */
  readonly files = new ReadOnlyFiles(SCHEME, async (uri) => {
    const review = await this.server.command('review', idOf(uri));
    return review[uri.authority as Side] ?? '';
  });

  constructor(private readonly server: Server) {}

  async show({ thread, proposal, path, before, conflict }: Review): Promise<void> {
    const query = JSON.stringify({ thread, proposal });
    const sides = (['before', 'after'] satisfies Side[]).map((authority) =>
      vscode.Uri.from({ scheme: SCHEME, path: `/${path}`, query, authority }),
    );
    // VS Code may still hold the text of an earlier look at this proposal.
    this.files.reload(sides);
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
    if (!review.uri) throw new Error(`${review.path} is no longer open.`);
    const uri = vscode.Uri.parse(review.uri);
    const wasDirty = hasUnsavedEdits(uri);

    await this.server.command('apply', id);
    await closeDiff(id);
    const selection = firstChange(review);
    const editor = await vscode.window.showTextDocument(uri, { preview: false, selection });
    editor.revealRange(selection, vscode.TextEditorRevealType.InCenterIfOutsideViewport);
    const { document } = editor;

    // The server must see that the edit has landed before saving formats it into something else.
    const { status } = await this.server.command('review', id);
    if (status !== 'accepted')
      throw new Error(`VS Code did not apply the change to ${review.path}.`);

    const isSaved = !wasDirty && (await document.save());
    void attempt(() => offerUndo(review, document, isSaved));
    if (!wasDirty && !isSaved) throw await saveFailure(review.path, uri);
  }

  /** Rejects the proposal. A comment has the agent try again. */
  async reject(id: ProposalId = activeId()): Promise<void> {
    const comment = await vscode.window.showInputBox({
      title: 'Reject the proposal',
      prompt: 'Say what should change to have the agent try again, or leave this empty.',
      ignoreFocusOut: true,
    });
    if (comment === undefined) return;
    await this.server.command('reject', { ...id, comment: comment.trim() || undefined });
    await closeDiff(id);
  }
}

export function hasUnsavedEdits(uri: vscode.Uri): boolean {
  return vscode.workspace.textDocuments.some(
    (document) => document.isDirty && document.uri.toString() === uri.toString(),
  );
}

/** The start of the first line that differs. */
function firstChange({ before, after }: Review): vscode.Range {
  const [old, lines] = [(before ?? '').split(/\r?\n/), after.split(/\r?\n/)];
  const differing = lines.findIndex((text, at) => text !== old[at]);
  const line = differing < 0 ? lines.length - 1 : differing;
  return new vscode.Range(line, 0, line, 0);
}

async function offerUndo(review: Review, document: vscode.TextDocument, isSaved: boolean) {
  const { uri } = document;
  const accepted = document.getText();
  const done = `${isSaved ? 'Saved' : 'Changed'} ${review.path}.`;
  if (!(await vscode.window.showInformationMessage(withoutLinks(done), 'Undo'))) return;

  const editor = await vscode.window.showTextDocument(uri);
  if (editor.document.getText() !== accepted) {
    void vscode.window.showWarningMessage('The file has changed since. Use Undo in its editor.');
    return;
  }

  // Saving may have formatted the text, and the editor's own Undo would take back only that.
  const edit = new vscode.WorkspaceEdit();
  const everything = new vscode.Range(0, 0, editor.document.lineCount, 0);
  const deletes = review.before === null && isSaved;
  if (deletes) edit.deleteFile(uri);
  else edit.replace(uri, everything, review.before ?? '');
  if (!(await vscode.workspace.applyEdit(edit))) throw new Error(`Cannot undo ${review.path}.`);

  if (deletes || !isSaved) return;
  await vscode.commands.executeCommand('workbench.action.files.saveWithoutFormatting');
  if (editor.document.isDirty) throw await saveFailure(review.path, uri);
}

/** VS Code tells an extension only that a save failed, so the cause is looked for on the disk. */
async function saveFailure(path: string, uri: vscode.Uri): Promise<Error> {
  const cause = await open(uri.fsPath, 'r+').then(
    (file) => file.close().then(() => "see VS Code's own message"),
    (error: unknown) => (error as Error).message,
  );
  return new Error(`${path} is changed in the editor, but was not saved: ${cause}`);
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
