// What the extension and its side-bar page say to each other.
import type {
  ActivityStep,
  Answer,
  Completions,
  NoteSummary,
  Opening,
  Place,
  PlanItem,
  SetupStatus,
  Span,
} from './protocol';

export type Status = Pick<SetupStatus, 'model' | 'warnings' | 'error'>;

export interface ProposalId {
  thread: string;
  proposal: string;
}

/** The extension adds `html`, which renders the first `rendered` characters of a step's text. */
export type Step = ActivityStep & { html?: string; rendered?: number };

/** A question that has no answer yet. */
export interface Run {
  name: string;
  /** The position that its answer takes in the thread, once it has started. */
  index?: number;
  question: string;
  selection?: Span | null;
  revision?: string | null;
  steps: Step[];
  plan: PlanItem[];
  indexing?: string | null;
  /** Why the text so far, which is a whole answer, is being written again. */
  mending?: string | null;
  /** Why it ended with no answer. */
  failure?: string;
}

/** A note that is being walked, and the position among its citations of the step on show. */
export interface Tour {
  note: Answer;
  step?: number;
}

/** What `askbase.open` needs to know of the answer or the note that holds a citation. */
export function holderOf({ note, thread, index }: Answer): Opening {
  return note ? { note: note.path } : { thread, answer: index };
}

export function stepLabel({ note, step = 0 }: Tour): string {
  return `${step + 1} of ${note.citations.length}`;
}

export function spanLabel({ path, start_line, end_line }: Span): string {
  return end_line > start_line ? `${path}:${start_line}-${end_line}` : `${path}:${start_line}`;
}

/** Whether an answer is still coming: from the run on show, or to a thread that was reopened. */
export function isRunning({ answers, run }: { answers: Answer[]; run?: Run }): boolean {
  return (run !== undefined && run.failure === undefined) || answers.at(-1)?.stop === 'running';
}

/** A model of the editor's that the user could choose with one click. */
export interface Offer {
  id: string;
  name: string;
  vendor: string;
}

/** Shows what goes with a question. */
export interface Chip {
  icon: string;
  label: string;
  tooltip?: string;
}

export type ToPage =
  | { type: 'thread'; tour?: Tour; answers: Answer[]; run?: Run; hasFolder: boolean }
  | { type: 'run'; run: Run }
  | { type: 'status'; status: Status }
  | { type: 'notes'; notes: NoteSummary[] }
  | { type: 'chip'; chip?: Chip }
  | { type: 'completions'; text: string; completions: Completions }
  | { type: 'offer'; offer?: Offer }
  | { type: 'focus' | 'showStep' }
  | { type: 'draft' | 'withdraw'; text: string }
  | { type: 'preview'; id: Opening; place: Place };

/** Each runs the extension's command of its name. */
type PageCommand =
  | 'stop'
  | 'chooseModel'
  | 'newThread'
  | 'nextCitation'
  | 'previousCitation'
  | 'walkNote'
  | 'updateCitations'
  | 'refreshSteps';

export type FromPage =
  | { type: 'ready' | 'warm' | 'retry' | 'detach' | 'openFolder' | 'editNote' }
  | { type: 'command'; name: PageCommand }
  | { type: 'ask' | 'reply' | 'copy' | 'complete'; text: string }
  | { type: 'open' | 'preview'; id: Opening }
  | { type: 'review' | 'accept' | 'reject'; id: ProposalId }
  /** With no `offer`, the user picks the model. `asksAgain` repeats the last question. */
  | { type: 'useModel'; offer?: string; asksAgain: boolean }
  | { type: 'walk'; path: string }
  | { type: 'enlarge'; drawing: string }
  | { type: 'saveNote'; answer: number };
