// Lists notes, puts one in the side bar to be walked, and brings it up to date.
import * as vscode from 'vscode';
import type { Conversation } from './conversation';
import type { Panel } from './panel';
import { hasUnsavedEdits } from './proposals';
import type { Server } from './server';
import type { Answer, Note } from './shared/protocol';

export class Notes {
  constructor(
    private readonly server: Server,
    private readonly conversation: Conversation,
    private readonly panel: Panel,
  ) {}

  /** Tells the page of the notes, if it is empty and so offers them. */
  async offer(): Promise<void> {
    const { tour, answers, run } = this.conversation;
    if (!this.panel.visible || tour || run || answers.length > 0) return;
    const listed = await this.server.query('notes', {});
    if (listed) this.panel.post({ type: 'notes', notes: listed.notes });
  }

  async pick(): Promise<void> {
    const { notes } = await this.server.command('notes', {});
    if (notes.length === 0) throw new Error('There is no note yet. Save an answer as one.');

    const items = notes.map(({ title, state, path }) => ({
      label: title,
      description: state,
      detail: path,
    }));
    const options = { placeHolder: 'Pick a note to walk', matchOnDetail: true };
    const picked = await vscode.window.showQuickPick(items, options);
    if (picked) await this.walk(picked.detail);
  }

  async walk(path: string): Promise<void> {
    await this.show(await this.server.command('note', { path }));
  }

  async show(note: Answer): Promise<void> {
    this.conversation.show(undefined, [], { note });
    await this.panel.reveal();
  }

  async edit(): Promise<void> {
    await vscode.window.showTextDocument(vscode.Uri.parse(this.onShow().uri));
  }

  /** Mends the citations that moved, and saves, unless that would save the user's own edits too. */
  async updateCitations(): Promise<void> {
    const { uri } = this.onShow();
    const file = vscode.Uri.parse(uri);
    const wasDirty = hasUnsavedEdits(file);
    await this.server.command('fixNote', { uri });
    if (!wasDirty) await (await vscode.workspace.openTextDocument(file)).save();
  }

  async refresh(): Promise<void> {
    await this.server.command('refreshNote', { uri: this.onShow().uri });
  }

  private onShow(): Note {
    const note = this.conversation.tour?.note.note;
    if (!note) throw new Error('No note is on show. Walk one first.');
    return note;
  }
}
