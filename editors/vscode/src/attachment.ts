// What goes with the next question, which the prompt shows as a chip: a version or a subject that the
// user has picked, the step of a note, or else the active file.
import * as vscode from 'vscode';
import type { Conversation } from './conversation';
import type { Panel } from './panel';
import type { Question } from './requests';
import type { Server } from './server';
import { stepLabel, type Chip } from './shared/messages';
import type { ActivePosition } from './shared/protocol';
import { selectionOf, VERSION_SCHEME, type Subject } from './subject';

/** The cursor must rest this long before the server is asked which definition it is in. */
const REST_MS = 100;

/** Text from other schemes, such as git's old version of a secret file, is beyond the file policy. */
const FOLLOWED_SCHEMES = ['file', 'untitled', VERSION_SCHEME];

export class Attachment {
  private subject?: Subject;
  private revision?: string;
  /** The step whose chip the user has removed. */
  private leftOutStep?: string;
  /** The file whose chip the user has removed. */
  private leftOut?: vscode.TextDocument;
  private timer?: NodeJS.Timeout;

  constructor(
    private readonly server: Server,
    private readonly panel: Panel,
    private readonly conversation: Conversation,
  ) {
    conversation.onChange((what) => {
      if (what === 'thread') this.draw();
    });
  }

  followEditor(): vscode.Disposable {
    return vscode.Disposable.from(
      vscode.window.onDidChangeTextEditorSelection(({ textEditor, kind }) => {
        // Without a `kind`, it was not the user who moved the selection.
        const isPicked = kind && FOLLOWED_SCHEMES.includes(textEditor.document.uri.scheme);
        this.attach(isPicked ? selectedIn(textEditor) : this.subject);
      }),
      vscode.window.onDidChangeActiveTextEditor((editor) => {
        if (editor && editor.document !== this.leftOut) this.leftOut = undefined;
        const isLeftBehind = this.subject?.document && this.subject.document !== editor?.document;
        this.attach(isLeftBehind ? undefined : this.subject);
      }),
    );
  }

  attach(subject?: Subject): void {
    this.subject = subject;
    this.draw();
  }

  atVersion(revision?: string): void {
    this.revision = revision;
    this.draw();
  }

  /** Attaches the editor's selection or file, even if the user had removed it. */
  attachEditor(): void {
    this.leftOut = undefined;
    this.attach(selectedIn(vscode.window.activeTextEditor));
  }

  remove(): void {
    const picked = this.picked();
    if (picked?.argument.step) this.leftOutStep = picked.chip.label;
    else if (!this.revision) this.leftOut = vscode.window.activeTextEditor?.document;
    this.clear();
  }

  /** A version or a subject goes with one question, and a step or the active file with each. */
  take(): { subject?: Subject; argument: Question } {
    const subject = this.revision ? undefined : this.subject;
    const argument = this.picked()?.argument ?? { active: this.cursor() };
    this.clear();
    return { subject, argument };
  }

  draw(): void {
    clearTimeout(this.timer);
    const [picked, cursor] = [this.picked(), this.cursor()];
    if (picked || !cursor) {
      this.timer = undefined;
      this.panel.post({ type: 'chip', chip: picked?.chip });
    } else if (this.panel.visible) {
      this.timer = setTimeout(() => void this.drawFile(cursor), REST_MS);
    }
  }

  private clear(): void {
    this.revision = undefined;
    this.attach(undefined);
  }

  private picked(): { chip: Chip; argument: Question } | undefined {
    const { revision, subject } = this;
    if (revision) return { chip: { icon: 'tag', label: revision }, argument: { revision } };
    if (subject) {
      return { chip: { icon: 'selection', label: subject.label }, argument: subject.argument };
    }

    const { tour } = this.conversation;
    if (!tour?.note.note || tour.step === undefined) return undefined;
    const chip = { icon: 'map', label: `Step ${stepLabel(tour)}` };
    const step = { note: tour.note.note.path, citation: tour.step };
    return chip.label === this.leftOutStep ? undefined : { chip, argument: { step } };
  }

  private async drawFile(cursor: ActivePosition): Promise<void> {
    const { timer } = this;
    const file = await this.server.query('context', cursor);
    if (timer !== this.timer) return;
    const chip = file ? { icon: 'file', label: file.label, tooltip: file.path } : undefined;
    this.panel.post({ type: 'chip', chip });
  }

  private cursor(): ActivePosition | undefined {
    const editor = vscode.window.activeTextEditor;
    if (editor?.document.uri.scheme !== 'file' || editor.document === this.leftOut) return;
    return { uri: editor.document.uri.toString(), position: editor.selection.active };
  }
}

function selectedIn(editor?: vscode.TextEditor): Subject | undefined {
  return editor && !editor.selection.isEmpty ? selectionOf(editor) : undefined;
}
