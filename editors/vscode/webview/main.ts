// The side-bar page. It draws what the extension sends, and holds no state but the draft.
import { isRunning, type Run, type ToPage } from '../src/shared/messages';
import type { NoteSummary } from '../src/shared/protocol';
import { answerView } from './answer';
import { element, patch } from './dom';
import { Follower } from './follow';
import { command, send } from './host';
import { updateOffers } from './model-offer';
import { card, hidePreview, showPreview } from './preview';
import { Prompt } from './prompt';
import { fillRun } from './run';
import { markStep, noteView, showStep, TourBar } from './tour';
import { noFolderView, welcomeView } from './welcome';

const turns = element('main', '');
turns.role = 'log';
const follower = new Follower(turns);
const prompt = new Prompt();
const tourBar = new TourBar();
document.body.append(tourBar.view, turns, prompt.view, card);

let running = false;
/** Names the newest question, to tell when there is another. */
let newest = '';

type Thread = Extract<ToPage, { type: 'thread' }>;

let drawn: Thread | undefined;
let notes: NoteSummary[] = [];

function showThread(thread: Thread): void {
  const { tour, answers, run } = thread;
  const last = answers.at(-1);
  const wasRunning = running;
  running = isRunning(thread);

  const asked = (run ?? last ?? tour?.note)?.question ?? '';
  const latest = `${answers.length + (run ? 1 : 0)} ${asked}`;
  if (latest !== newest) {
    drawThread(thread);
    follower.restart();
  } else if (running || (wasRunning && follower.isPastQuestion)) {
    follower.follow(() => drawThread(thread));
  } else {
    // An answer that comes all at once is read from its start.
    drawThread(thread);
  }
  newest = latest;

  tourBar.show(tour);
  prompt.showState(running, placeholder(thread));
}

function placeholder({ tour, answers, run }: Thread): string {
  const last = answers.at(-1);
  if (last?.pending) return 'Reply';
  if (last?.revision) return `Follow up at ${last.revision.name}`;
  if (last ?? run) return 'Follow up';
  return tour?.step === undefined ? 'Ask about this workspace' : 'Ask about this step';
}

function drawThread(thread: Thread): void {
  const { tour, answers, run, hasFolder } = (drawn = thread);
  const items = answers.map((answer) => {
    const parts = [answer, !running && !run && answer === answers.at(-1)] as const;
    return { source: JSON.stringify(parts), build: () => answerView(...parts) };
  });
  if (run) items.push({ source: run.name, build: () => element('article', 'turn run') });
  if (tour) items.unshift({ source: JSON.stringify(tour.note), build: () => noteView(tour.note) });

  const build = hasFolder ? () => welcomeView(notes) : noFolderView;
  patch(turns, items.length > 0 ? items : [{ source: JSON.stringify([hasFolder, notes]), build }]);
  markStep(turns, tour?.step);
  if (run) drawRun(run);
}

function drawRun(run: Run): void {
  const view = turns.querySelector<HTMLElement>('.run');
  if (view) fillRun(view, run);
}

window.addEventListener('message', ({ data: message }: MessageEvent<ToPage>) => {
  switch (message.type) {
    case 'thread':
      showThread(message);
      break;
    case 'run':
      follower.follow(() => drawRun(message.run));
      break;
    case 'status':
      prompt.showStatus(message.status);
      updateOffers({ model: message.status.model });
      break;
    case 'notes':
      notes = message.notes;
      if (drawn) drawThread(drawn);
      break;
    case 'showStep':
      showStep(turns, drawn?.tour?.step);
      break;
    case 'offer':
      updateOffers({ offer: message.offer });
      break;
    case 'completions':
      prompt.completion.show(message.text, message.completions);
      break;
    case 'chip':
      prompt.showChip(message.chip);
      break;
    case 'focus':
      prompt.focus();
      break;
    case 'draft':
      prompt.offer(message.text);
      break;
    case 'withdraw':
      prompt.withdraw(message.text);
      break;
    case 'preview':
      showPreview(message.id, message.place);
      break;
  }
});

window.addEventListener('keydown', ({ key }) => {
  if (key !== 'Escape') return;
  if (!card.hidden) hidePreview();
  else if (running) command('stop')();
});
turns.addEventListener('wheel', hidePreview, { passive: true });

send({ type: 'ready' });
