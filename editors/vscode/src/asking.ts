// Sends questions, follow-ups and replies.
import { randomUUID } from 'node:crypto';
import * as vscode from 'vscode';
import type { Attachment } from './attachment';
import type { Conversation } from './conversation';
import type { Panel } from './panel';
import type { Question } from './requests';
import type { Server } from './server';
import { hasFolder, selectionOf, type Subject } from './subject';
import { lookUp } from './symbols';

interface Sent {
  question: Question;
  subject?: Subject;
  run: string;
  /** Where its answer is stored, once its run has started. */
  answer?: { thread?: string; index: number };
}

export class Asking {
  private last?: Sent;
  /** The last question is sent, and its run has not begun. */
  private isOnItsWay = false;

  constructor(
    private readonly server: Server,
    private readonly conversation: Conversation,
    private readonly panel: Panel,
    private readonly attachment: Attachment,
  ) {
    conversation.onChange(() => {
      const { id: thread, run } = conversation;
      if (!run || run.name !== this.last?.run) return;
      this.isOnItsWay = false;
      if (run.index !== undefined) this.last.answer = { thread, index: run.index };
    });
  }

  get isUnanswered(): boolean {
    return this.isOnItsWay || this.conversation.running;
  }

  /** Sends what the user typed, as a follow-up if a thread is on show. */
  async submit(question: string): Promise<void> {
    if (this.isBeingAnswered(question)) return;
    const { subject, argument } = this.attachment.take();
    await this.send({ ...argument, question, ...this.thread() }, subject);
  }

  async reply(question: string): Promise<void> {
    if (!this.isBeingAnswered(question)) await this.send({ question, ...this.thread() });
  }

  /** Asks the question on show again, with what went with it. */
  async retry(): Promise<void> {
    const { last, conversation } = this;
    const { run } = conversation;
    const answer = conversation.answers.at(-1);
    if (this.isUnanswered) return;

    const isLast = run
      ? run.name === last?.run
      : last?.answer?.thread === answer?.thread && last?.answer?.index === answer?.index;
    if (last && isLast) {
      this.attachment.attach(undefined);
      this.panel.post({ type: 'withdraw', text: last.question.question ?? '' });
      await this.send({ ...last.question, ...this.thread() }, last.subject);
    } else if (run) {
      await this.reply(run.question);
    } else if (answer) {
      await this.send({ question: answer.question, ...answer.asked, ...this.thread() });
    }
  }

  /** Puts the last question back in the prompt, if `run` is its own, since it will get no answer. */
  takeBack(run = this.last?.run): void {
    if (!this.last || run !== this.last.run) return;
    const { question, revision } = this.last.question;
    this.isOnItsWay = false;
    if (!question) return;
    this.attachment.attach(this.last.subject);
    this.attachment.atVersion(revision ?? undefined);
    this.panel.post({ type: 'draft', text: question });
  }

  /** Starts a thread with a question that the server words. */
  async preset(question: Question, subject?: Subject): Promise<void> {
    this.attachment.attach(undefined);
    await this.send({ ...subject?.argument, ...question }, subject);
  }

  /** Stops the answer on show, and no other. */
  async stop(): Promise<void> {
    const { id: thread, run, running } = this.conversation;
    if (!running) return;
    const which = run && run.failure === undefined ? { run: run.name } : { thread };
    const { cancelled } = await this.server.command('cancel', which);
    if (cancelled === 0 && this.conversation.answers.at(-1)?.stop === 'running') {
      throw new Error('Another window or a terminal is answering this: stop it there.');
    }
  }

  /** Adds what the file's own server knows of the symbol to a code action's question. */
  async fromAction(question: Question): Promise<void> {
    const editor = vscode.window.activeTextEditor;
    this.attachment.attach(undefined);
    await this.send(question, editor && question.range ? selectionOf(editor) : undefined);
  }

  /** A button can be pressed again before the page has heard of its first press. */
  private isBeingAnswered(text: string): boolean {
    return text === this.last?.question.question && this.isUnanswered;
  }

  private thread(): Pick<Question, 'thread' | 'reply_to'> {
    const last = this.conversation.answers.at(-1);
    return { thread: last?.thread, reply_to: last?.pending ? last.index : undefined };
  }

  private async send(question: Question, subject?: Subject): Promise<void> {
    const run = randomUUID();
    this.last = { question, subject, run };
    this.isOnItsWay = true;
    try {
      if (!hasFolder() && !subject && !question.thread) {
        throw new Error('Open a folder to ask about its code.');
      }
      const found = subject?.symbol && (await lookUp(subject.symbol));
      await this.server.command('ask', { ...question, ...found, run, background: true });
    } catch (error) {
      this.takeBack(run);
      throw error;
    }
  }
}
