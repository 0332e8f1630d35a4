// Sends questions, follow-ups and replies.
import * as vscode from 'vscode';
import type { Conversation } from './conversation';
import type { Panel } from './panel';
import type { Question, Server } from './server';
import { selectionOf, type Subject } from './subject';
import { lookUp } from './symbols';

export class Asking {
  /** What the next question typed in the side bar is about. The prompt shows it. */
  private subject?: Subject;

  constructor(
    private readonly server: Server,
    private readonly conversation: Conversation,
    private readonly panel: Panel,
  ) {}

  attach(subject?: Subject): void {
    this.subject = subject;
    this.panel.post({ type: 'subject', label: subject?.label });
  }

  /** As in other chat panels, the editor's selection goes with the question unless removed. */
  attachSelection(editor = vscode.window.activeTextEditor): void {
    this.attach(editor && !editor.selection.isEmpty ? selectionOf(editor) : undefined);
  }

  /** Sends what the user typed, as a follow-up if a thread is on show. */
  async submit(question: string): Promise<void> {
    const subject = this.subject;
    this.attach(undefined);
    try {
      await this.send({ ...subject?.argument, question, thread: this.thread() }, subject?.symbol);
    } catch (error) {
      this.attach(subject);
      this.panel.post({ type: 'draft', text: question });
      throw error;
    }
  }

  async reply(question: string): Promise<void> {
    await this.send({ question, thread: this.thread() });
  }

  /** Starts a thread with a set question. */
  async about(subject: Subject, question: string, intent?: Question['intent']): Promise<void> {
    this.attach(undefined);
    await this.send({ ...subject.argument, question, intent }, subject.symbol);
  }

  /** Adds what the file's own server knows of the symbol to a code action's question. */
  async fromAction(question: Question): Promise<void> {
    const editor = vscode.window.activeTextEditor;
    this.attach(undefined);
    await this.send(question, editor && question.range && selectionOf(editor).symbol);
  }

  /** A thread whose first run failed was never stored, so it cannot be followed up. */
  private thread(): string | undefined {
    return this.conversation.answers.length > 0 ? this.conversation.id : undefined;
  }

  private async send(question: Question, symbol?: vscode.Location): Promise<void> {
    const found = symbol && (await lookUp(symbol));
    await this.server.command('ask', { ...question, ...found, background: true });
  }
}
