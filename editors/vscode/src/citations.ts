// Opens citations, with their lines highlighted, and steps through them.
import * as vscode from 'vscode';
import type { Conversation } from './conversation';
import type { Panel } from './panel';
import type { Server } from './server';
import { holderOf, type Tour } from './shared/messages';
import type { Opening } from './shared/protocol';

export class Citations implements vscode.Disposable {
  private visited?: Opening;
  private highlighted?: { editor: vscode.TextEditor; range: vscode.Range };

  private readonly highlight = vscode.window.createTextEditorDecorationType({
    isWholeLine: true,
    backgroundColor: new vscode.ThemeColor('editor.hoverHighlightBackground'),
    borderColor: new vscode.ThemeColor('focusBorder'),
    borderStyle: 'solid',
    borderWidth: '0 0 0 2px',
    overviewRulerColor: new vscode.ThemeColor('editorOverviewRuler.findMatchForeground'),
  });

  private readonly clearOnLeaving = vscode.window.onDidChangeTextEditorSelection((change) => {
    const { editor, range } = this.highlighted ?? {};
    if (editor === change.textEditor && !range?.contains(editor.selection.active)) this.clear();
  });

  constructor(
    private readonly server: Server,
    private readonly conversation: Conversation,
    private readonly panel: Panel,
  ) {}

  async open(id: Opening): Promise<void> {
    const { tour } = this.conversation;
    if (tour && id.note && typeof id.citation === 'number') {
      this.conversation.setTour({ ...tour, step: id.citation });
      this.panel.post({ type: 'showStep' });
    }
    if (!id.commit) this.visited = id;
    if (id.note && !tour?.note.citations[id.citation ?? 0]?.opens) {
      this.clear();
      return;
    }

    const place = await this.server.command('open', id);
    const uri = vscode.Uri.parse(place.uri);
    if (id.commit) await vscode.window.showTextDocument(uri);
    // Replies can overtake each other while a key is held down.
    else if (id === this.visited) await this.show(uri, place.start_line, place.end_line);
  }

  /** Opens the next or previous citation that can be opened, wrapping at the ends. */
  async step(direction: 1 | -1): Promise<void> {
    const { tour, answers } = this.conversation;
    if (tour) return this.walk(tour, direction);

    const visited = this.visited;
    const same = answers.find(
      ({ thread, index }) => thread === visited?.thread && index === visited.answer,
    );
    const answer = same ?? answers.at(-1);
    const openable = answer?.citations.flatMap((citation, at) => (citation.opens ? at : [])) ?? [];
    const from = same && visited ? openable.indexOf(visited.citation ?? -1) : -1;
    const citation = openable.at(
      (from < 0 ? Math.min(direction, 0) : from + direction) % openable.length,
    );
    if (!answer || citation === undefined) throw new Error('There is no citation to go to.');
    await this.open({ ...holderOf(answer), citation });
  }

  /** Makes `step` start from the newest answer's first citation. */
  restart(): void {
    this.visited = undefined;
  }

  /** Lines are 1-based and inclusive. They stay highlighted until the cursor leaves them. */
  async show(uri: vscode.Uri, first: number, last: number): Promise<void> {
    this.clear();
    const lines = new vscode.Range(
      first - 1,
      0,
      Math.max(first, last) - 1,
      Number.MAX_SAFE_INTEGER,
    );
    const selection = new vscode.Range(lines.start, lines.start);
    const editor = await vscode.window.showTextDocument(uri, { selection });
    const range = editor.document.validateRange(lines);
    editor.revealRange(range, vscode.TextEditorRevealType.InCenterIfOutsideViewport);
    editor.setDecorations(this.highlight, [range]);
    this.highlighted = { editor, range };
  }

  dispose(): void {
    this.clearOnLeaving.dispose();
    this.highlight.dispose();
  }

  /** A step whose code is gone is visited too, since its sentence is still part of the note. */
  private async walk({ note, step }: Tour, direction: 1 | -1): Promise<void> {
    const { length } = note.citations;
    if (length === 0) throw new Error('This note cites no code.');
    const next = step === undefined ? Math.min(direction, 0) : step + direction;
    const citation = (next + length) % length;
    await Promise.all([this.open({ ...holderOf(note), citation }), this.panel.reveal()]);
  }

  private clear(): void {
    this.highlighted?.editor.setDecorations(this.highlight, []);
    this.highlighted = undefined;
  }
}
