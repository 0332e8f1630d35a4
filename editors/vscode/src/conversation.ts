// The thread on show, the run that is adding to it, and any note above them.
// Invariant: nothing here draws.
import * as vscode from 'vscode';
import type { Server } from './server';
import { isRunning, type Run, type Tour } from './shared/messages';
import type { Answer, EventParams } from './shared/protocol';

const LAST_THREAD = 'thread';
const LAST_TOUR = 'tour';

export class Conversation {
  id?: string;
  answers: Answer[] = [];
  run?: Run;
  tour?: Tour;
  private refreshes = 0;
  private tourRefreshes = 0;

  private readonly changed = new vscode.EventEmitter<'thread' | 'run'>();
  /** Fires with `run` when only the run has changed, which it does many times a second. */
  readonly onChange = this.changed.event;

  constructor(
    private readonly server: Server,
    private readonly memory: vscode.Memento,
  ) {
    this.id = memory.get(LAST_THREAD);
  }

  get running(): boolean {
    return isRunning(this);
  }

  show(id?: string, answers: Answer[] = [], tour?: Tour): void {
    this.remember(id);
    this.answers = answers;
    this.run = undefined;
    this.setTour(tour);
  }

  setTour(tour?: Tour): void {
    this.tour = tour;
    void this.memory.update(LAST_TOUR, tour && { path: tour.note.note?.path, step: tour.step });
    this.changed.fire('thread');
  }

  /** Fetches the note again, or after a reload for the first time. A deleted one stays on show. */
  async refreshTour(): Promise<void> {
    const walked = () => this.memory.get<{ path: string; step?: number }>(LAST_TOUR);
    const [turn, path] = [++this.tourRefreshes, walked()?.path];
    const note = path === undefined ? undefined : await this.server.query('note', { path });
    if (!note || turn !== this.tourRefreshes || walked()?.path !== path) return;

    const step = walked()?.step;
    this.setTour({ note, step: step !== undefined && note.citations[step] ? step : undefined });
  }

  /** Fetches the thread again, with today's lines, states and decisions. */
  async refresh(): Promise<void> {
    const thread = this.id;
    if (thread === undefined) return;
    const turn = ++this.refreshes;
    const stored = await this.server.query('thread', { thread });
    // A thread that was deleted stays on show as it was. Replies can overtake each other.
    if (!stored || this.id !== thread || turn !== this.refreshes) return;

    // The store lists an answer for the run that is on show, too.
    const answers = stored.answers.slice(0, this.run?.index);
    // An answer that arrived meanwhile is newer than this list.
    if (answers.length >= this.answers.length) {
      this.answers = answers;
      this.changed.fire('thread');
    }
  }

  /**
   * Takes in one event, and says whether it belongs to the run on show. That is always the newest.
   */
  receive({ run: name, event, activity }: EventParams): boolean {
    if (event.type === 'asked') {
      if (!event.thread || event.thread !== this.id) {
        this.show(event.thread ?? undefined, [], this.tour);
        void this.refresh();
      }
      const { question, selection, revision } = event;
      this.run = { name, question, selection, revision, steps: [], plan: [] };
      this.changed.fire('thread');
    } else if (this.run?.name !== name) {
      return false;
    } else if (event.type === 'started') {
      this.remember(event.thread);
      this.run.index = event.index;
      this.answers = this.answers.filter(({ index }) => index < event.index);
      this.changed.fire('thread');
    } else if (event.type === 'answer') {
      this.finish(event.answer);
    } else if (event.type === 'failed') {
      this.fail(event.message);
    } else if (activity) {
      this.run.steps = [...this.run.steps.slice(0, activity.keep), ...activity.steps];
      this.run.plan = activity.plan;
      this.run.indexing = activity.indexing;
      this.run.mending = activity.mending;
      this.changed.fire('run');
    } else if (event.type === 'text') {
      const last = this.run.steps.at(-1);
      if (last) last.text += event.text;
      this.changed.fire('run');
    }
    return true;
  }

  fail(message: string): void {
    if (this.run && this.run.failure === undefined) {
      this.run.failure = message;
      this.changed.fire('thread');
    }
  }

  private finish(answer: Answer): void {
    this.remember(answer.thread);
    this.answers = [...this.answers.filter(({ index }) => index !== answer.index), answer];
    this.run = undefined;
    this.changed.fire('thread');

    // The thread may have gone on in another window, or a crash left an answer in it.
    const hasGap = this.answers.length <= answer.index;
    const isReply = this.answers.at(-2)?.pending !== undefined;
    if (hasGap || isReply) void this.refresh();
  }

  private remember(id?: string): void {
    this.id = id;
    void this.memory.update(LAST_THREAD, id);
  }
}
