// Sends questions, follow-ups and replies.
import * as vscode from 'vscode';
import type { Conversation } from './conversation';
import type { Panel } from './panel';
import type { Question } from './requests';
import type { Server } from './server';
import { selectionOf, type Subject } from './subject';
import { lookUp } from './symbols';

export class Asking {
  /** What the next question typed in the side bar is about. The prompt shows it. */
  private subject?: Subject;
  private lastSent?: { text: string; subject?: Subject };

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
    await this.send({ ...subject?.argument, question, ...this.thread() }, subject);
  }

  async reply(question: string): Promise<void> {
    await this.send({ question, ...this.thread() });
  }

  /** Puts the last question back in the prompt, since it will get no answer. */
  takeBack(): void {
    if (!this.lastSent) return;
    this.attach(this.lastSent.subject);
    this.panel.post({ type: 'draft', text: this.lastSent.text });
  }

  /** Starts a thread with a set question. */
  async about(subject: Subject, question: string, intent?: Question['intent']): Promise<void> {
    this.attach(undefined);
    await this.send({ ...subject.argument, question, intent }, subject);
  }

  /** Adds what the file's own server knows of the symbol to a code action's question. */
  async fromAction(question: Question): Promise<void> {
    const editor = vscode.window.activeTextEditor;
    this.attach(undefined);
    await this.send(question, editor && question.range && selectionOf(editor));
  }

  private thread(): Pick<Question, 'thread' | 'reply_to'> {
    const last = this.conversation.answers.at(-1);
    return { thread: last?.thread, reply_to: last?.pending && last.index };
  }

  private async send(question: Question, subject?: Subject): Promise<void> {
    this.lastSent = { text: question.question, subject };
    const found = subject?.symbol && (await lookUp(subject.symbol));
    try {
      await this.server.command('ask', { ...question, ...found, background: true });
    } catch (error) {
      this.takeBack();
      throw error;
    }
  }
}
