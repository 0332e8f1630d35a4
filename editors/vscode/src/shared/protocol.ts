// Generated from `askbase lsp --schema` by editors/vscode/scripts/types.mjs.

export type Preset = 'explain' | 'usage' | 'why' | 'problem';
/** What a question about a selection is after. It decides what the briefing leads with. */
export type Intent = 'explain' | 'usage' | 'history';
/** The result of a command that may start a run. */
export type RunReply = { run: string | null } | Answer;
export type AnswerKind = 'model' | 'local';
export type Stop =
  | (
      | 'complete'
      | 'needs_input'
      | 'turn_limit'
      | 'token_budget'
      | 'time_limit'
      | 'repeated_call'
      | 'cut_off'
      | 'refused'
      | 'cancelled'
      | 'error'
    )
  | 'running';
export type Status = 'verified' | 'repaired' | 'unverified';
/** What has become of cited lines since they were cited. */
export type State = 'current' | 'moved' | 'changed' | 'gone';
export type StandingKind = 'verified' | 'repaired' | 'stale' | 'unverified';
export type ProposalStatus = 'pending' | 'accepted' | 'declined' | 'replaced';
/** What a paused run needs from the user. */
export type Pending =
  { type: 'question'; question: string; options: string[] } | { type: 'web'; query: string };
export type ActivityStep =
  | { type: 'text'; text: string }
  | { type: 'notice'; text: string }
  | { type: 'call'; id: string; text: string; delegated: boolean; outcome: Outcome | null };
export type Outcome = 'ok' | 'failed';
export type CompletionKind = 'path' | 'symbol';
export type Ids = string | string[];
export type RunEvent =
  | {
      type: 'asked';
      question: string;
      thread: string | null;
      selection: Span | null;
      revision: string | null;
    }
  | { type: 'answer'; answer: Answer }
  | { type: 'failed'; message: string }
  | Event;
/** Progress of a run. All text in it is untrusted. */
export type Event =
  | {
      type: 'started';
      thread: string;
      /** The position that the answer takes in its thread. */
      index: number;
    }
  | { type: 'indexing'; done: number; total: number }
  | { type: 'text'; text: string }
  | { type: 'withdraw'; why: string }
  | { type: 'mending'; why: string }
  | { type: 'call'; id: string; tool: string; summary: string; delegated: boolean }
  | { type: 'result'; id: string; is_error: boolean; ms: number }
  | { type: 'plan'; steps: string[] }
  | { type: 'notice'; text: string };
/** The parameters of `askbase/show`. */
export type Shown =
  (Thread & { type: 'thread' }) | (Review & { type: 'review' }) | { type: 'note'; note: Answer };
/** One side's part of a conversation. Two user messages may follow each other. */
export type Message =
  { role: 'user'; results: ToolResult[]; text: string } | (Turn & { role: 'assistant' });

export interface Protocol {
  'askbase.ask': { argument: Asking; result: RunReply };
  'askbase.cancel': { argument: Cancel; result: Cancelled };
  'askbase.context': { argument: ActivePosition; result: Chip | null };
  'askbase.complete': { argument: Typed; result: Completions };
  'askbase.find': { argument: Find; result: Passages };
  'askbase.warm': { argument: Nothing; result: null };
  'askbase.status': { argument: AskStatus; result: SetupStatus };
  'askbase.providers': { argument: Nothing; result: Providers };
  'askbase.revisions': { argument: Nothing; result: Revisions };
  'askbase.read': { argument: Reading; result: OldText };
  'askbase.render': { argument: Render; result: Rendered };
  'askbase.threads': { argument: ThreadSearch; result: ThreadList };
  'askbase.thread': { argument: OnAnswer; result: Thread };
  'askbase.export': { argument: OnAnswer; result: Exported };
  'askbase.deleteThread': { argument: OnAnswer; result: null };
  'askbase.open': { argument: Opening; result: Place };
  'askbase.review': { argument: ToReview; result: Review };
  'askbase.apply': { argument: OnProposals; result: Applied };
  'askbase.reject': { argument: OnProposals; result: RunReply };
  'askbase.notes': { argument: Nothing; result: Notes };
  'askbase.note': { argument: Walking; result: Answer };
  'askbase.saveNote': { argument: SaveNote; result: Review };
  'askbase.fixNote': { argument: OnNote; result: null };
  'askbase.refreshNote': { argument: OnNote; result: RunReply };
  'askbase/event': { params: EventParams };
  'askbase/show': { params: Shown };
  'askbase/changed': { params: Changed };
  'askbase/status': { params: SetupStatus };
  'askbase/modelInfo': { params: ModelName; result: ModelInfo | null };
  'askbase/chat': { params: ChatParams; result: ChatResult };
  'askbase/chatText': { params: ChatText };
  'askbase/cancelChat': { params: ChatId };
}
/** The argument of `askbase.ask`. */
export interface Asking {
  /** It may be left out beside a `preset` or a `diff`. */
  question?: string | null;
  preset?: Preset | null;
  thread?: string | null;
  /** The index of the answer that this replies to. */
  reply_to?: number | null;
  uri?: string | null;
  range?: Range | null;
  step?: NoteStep | null;
  /** The branch, tag or commit to read in place of today's files. */
  revision?: string | null;
  /** The change to ask about: a commit, a range, `HEAD` for uncommitted work, or "" for this branch. */
  diff?: string | null;
  active?: ActivePosition | null;
  excerpt?: string | null;
  intent?: Intent | null;
  definitions?: Location[] | null;
  references?: Location[] | null;
  run?: string | null;
  background?: boolean;
}
export interface Range {
  start: Position;
  end: Position;
}
export interface Position {
  line: number;
  character: number;
}
/** The step of a note that a question is about. */
export interface NoteStep {
  note: string;
  citation: number;
}
/** The editor's active file, and the cursor in it. */
export interface ActivePosition {
  uri: string;
  position: Position;
}
export interface Location {
  uri: string;
  range: Range;
}
/** An answer as `askbase ask --json` has it, with the forms in which an editor shows it. */
export interface Answer {
  thread: string;
  question: string;
  kind: AnswerKind;
  stop: Stop;
  /** The words of `text` with which askbase says why the run stopped short. */
  stop_reason?: string | null;
  /** Markdown, and untrusted: it comes from a model or from files. */
  text: string;
  /** It replaces the answer's own list, since every message is made a JSON value before it is sent. */
  citations: Citation[];
  proposals: ProposalSummary[];
  usage: Usage;
  trace: TracedCall[];
  /** The time that the run took, without any wait for the user. */
  ms: number;
  model?: string | null;
  selection?: Span | null;
  /** What finds the selected lines again after edits. */
  selection_anchor?: string | null;
  /** The version that the run read, unless that was today's files. A follow-up stays there. */
  revision?: Revision | null;
  /** With a revision and several roots, the commit of each. One that lacks the revision has none. */
  root_commits?: { [k: string]: string | null };
  /** A local search found nothing that fits the question. */
  nothing_found?: boolean;
  /** The text is only what had been streamed when the run stopped, or has been so far. */
  partial?: boolean;
  /** What the run waits for, when `stop` is `needs_input`. */
  pending?: Pending | null;
  /** Web pages that approved searches returned. */
  links?: WebLink[];
  /** Where askbase itself put a file's lines into the text. */
  code_blocks?: CodeBlock[];
  /** Commits that the text names. */
  commits?: CitedCommit[];
  /** What the reader should know besides the answer, one line each. */
  warnings?: string[];
  index: number;
  markdown: string;
  plain: string;
  brief: Brief;
  summary: string;
  footer: string;
  sources: Source[];
  sources_need_attention: boolean;
  steps: ActivityStep[];
  html?: string | null;
  preamble?: Preamble | null;
  /** Where the selection is today. */
  asked?: Location | null;
  /** Set if this is a note, which has no thread. */
  note?: Note | null;
}
/**
 * A place that an answer names, and what checking it showed.
 *
 * Invariant: its status is set once, when it is made, and only `citation::verify` makes a checked one.
 */
export interface Citation {
  path: string;
  start_line: number;
  end_line: number;
  status: Status;
  reason?: string | null;
  /** The commit, for lines from history. */
  revision?: string | null;
  /** Set once the citation has been followed into today's files. */
  state?: State | null;
  /** The sentence that cites it. */
  claim: string;
  /** The bytes of the answer's text that spell it, once for each mention. */
  mentions: RangeOfUint[];
  /** The positions among `mentions` of those that the model wrote with no path, as `(:20)`. */
  light?: number[];
  /** What finds these lines again after edits. Only checked lines of today's files have one. */
  anchor?: string | null;
  label: string;
  short: string;
  quote?: string | null;
  standing: Standing;
  opens: boolean;
  uri?: string | null;
}
export interface RangeOfUint {
  start: number;
  end: number;
}
/** How a client marks a citation, and what it says of it. */
export interface Standing {
  kind: StandingKind;
  words: string;
}
/** A staged write, as the user reviews it. */
export interface ProposalSummary {
  id: string;
  path: string;
  status: ProposalStatus;
  diff: string;
}
export interface Usage {
  requests: number;
  /** The whole prompts, `cached_tokens` included. */
  input_tokens: number;
  cached_tokens: number;
  output_tokens: number;
}
/** A tool call that got a result. */
export interface TracedCall {
  tool: string;
  /** The arguments as sent; a string if they were not JSON. */
  input: { [k: string]: unknown };
  is_error: boolean;
  ms: number;
}
/** Lines of a file, 1-based and inclusive. */
export interface Span {
  path: string;
  start_line: number;
  end_line: number;
}
/** A commit whose files are read in place of today's. */
export interface Revision {
  /** What the user calls it, such as a tag. */
  name: string;
  /** Abbreviated. */
  commit: string;
}
export interface WebLink {
  title: string;
  url: string;
}
export interface CodeBlock {
  /** The bytes of the block, with its fences. */
  fenced: RangeOfUint;
  /** The bytes of the lines alone. In a list or a quote, each but the first starts with a margin. */
  code: RangeOfUint;
  start_line: number;
  /** The position among the answer's citations of the one that stands above it. */
  citation?: number | null;
}
export interface CitedCommit {
  id: string;
  status: Status;
}
/** What `html` shows, as Markdown for a text buffer. */
export interface Brief {
  text: string;
  marks: CitationMark[];
  /** The byte from which the words are askbase's own: why the run stopped, and warnings. */
  remarks_start: number;
}
/** The bytes of a text that show a citation. */
export interface CitationMark {
  citation: number;
  start: number;
  end: number;
}
/** The cited places of one version of a file. */
export interface Source {
  path: string;
  /** `rewrite.py` or, in history, `rewrite.py@revision`. */
  short: string;
  /** From the top of the file down. */
  places: SourcePlace[];
}
export interface SourcePlace {
  /** A position in the answer's citations. */
  citation: number;
  /** `3` or `3-9`. */
  lines: string;
  definition?: string | null;
}
export interface Preamble {
  plain: string;
  brief: Brief;
  html: string;
}
export interface Note {
  path: string;
  title: string;
  /** How its citations stand, such as `12 steps · 2 changed`. */
  state: string;
  /** How many of them have only moved, and can be mended with no model. */
  moved: number;
  /** How many have changed or are gone. */
  stale: number;
  uri: string;
}
export interface Cancel {
  run?: string | null;
  thread?: string | null;
}
export interface Cancelled {
  cancelled: number;
}
/** What a question would carry, for the user to see. */
export interface Chip {
  path: string;
  line: number;
  /** The qualified name of the definition that holds the line. */
  definition: string | null;
  label: string;
}
export interface Typed {
  text: string;
}
export interface Completions {
  /** The end of the text, which an item takes the place of. */
  word: string;
  items: Completion[];
}
export interface Completion {
  text: string;
  kind: CompletionKind;
  /** For a symbol, the file that defines it. */
  detail: string;
}
export interface Find {
  question: string;
  limit?: number | null;
  lines?: number | null;
}
export interface Passages {
  passages: Passage[];
  /** What was searched, if the passages match poorly. */
  searched?: string | null;
}
/** A ranked piece of a file. */
export interface Passage {
  path: string;
  start_line: number;
  end_line: number;
  /** The commit, for a file that is not today's. */
  revision?: string | null;
  text: string;
}
/** The argument of a command that takes none. */
export interface Nothing {}
export interface AskStatus {
  probe?: boolean;
  /** Settings to try in place of the editor's, which stay in force. */
  settings?: { [k: string]: unknown };
}
/** The result of `askbase.status`. */
export interface SetupStatus {
  version: string;
  model: string | null;
  web: boolean;
  roots: string[];
  runs: string[];
  warnings: string[];
  error: string | null;
}
export interface Providers {
  providers: Provider[];
}
/** What a picker needs to offer a provider. */
export interface Provider {
  name: string;
  title: string;
  /** A good model to start with, or nothing. */
  example: string;
  /** Whether it requires a key that this process's environment does not hold. */
  needs_key: boolean;
  /** An address to suggest, where the user has to give one. */
  base_url: string | null;
  /** The address that is used if the user gives none. */
  usual_base_url: string | null;
}
export interface Revisions {
  /** Tags and branches, newest first. Each `value` is a `revision` to ask at. */
  versions: RevisionChoice[];
  /** Uncommitted work, this branch and recent commits. Each `value` is a `diff` to ask about. */
  changes: RevisionChoice[];
}
export interface RevisionChoice {
  value: string;
  label: string;
  detail: string;
}
export interface Reading {
  uri: string;
}
export interface OldText {
  text: string;
}
export interface Render {
  text: string;
}
export interface Rendered {
  html: string;
}
export interface ThreadSearch {
  limit?: number | null;
  search?: string | null;
  lookups?: boolean;
}
export interface ThreadList {
  /** Newest first. */
  threads: ThreadSummary[];
  /** Whether the limit has cut the list. */
  more: boolean;
}
export interface ThreadSummary {
  id: string;
  /** The thread's first question. */
  question: string;
  /** When it was last written, in seconds since 1970. */
  updated: number;
  running: boolean;
  /** No model has answered in it. */
  lookup: boolean;
  /** When it was last written, in short words. */
  date: string;
  /** The names of the files that it cites, without their folders. */
  files: string[];
  /** Where it was asked, if that is in another repository. */
  workspace?: string | null;
}
/** The argument of each command on a thread or on one of its answers. */
export interface OnAnswer {
  thread: string;
  answer?: number | null;
  show?: boolean;
}
export interface Thread {
  thread: string;
  answers: Answer[];
}
export interface Exported {
  markdown: string;
}
export interface Opening {
  thread?: string | null;
  answer?: number | null;
  /** A note's path, in place of `thread` and `answer`. */
  note?: string | null;
  citation?: number | null;
  commit?: string | null;
  show?: boolean;
}
/** Lines of a file, 1-based and inclusive. */
export interface Place {
  uri: string;
  range: Range;
  path: string;
  start_line: number;
  end_line: number;
  label: string;
  state: State | null;
  read_only: boolean;
  text: string;
}
export interface ToReview {
  thread: string;
  proposal: string;
  show?: boolean;
}
export interface Review {
  thread: string;
  proposal: string;
  path: string;
  uri: string | null;
  status: ProposalStatus;
  before: string | null;
  after: string;
  diff: string;
  conflict: string | null;
}
/** The argument of `askbase.apply` and `askbase.reject`. With one id, it suits `askbase.review` too. */
export interface OnProposals {
  thread: string;
  proposal?: Ids | null;
  comment?: string | null;
  run?: string | null;
}
export interface Applied {
  proposals: AppliedProposal[];
}
export interface AppliedProposal {
  id: string;
  path: string;
  uri: string;
  status: ProposalStatus | null;
}
export interface Notes {
  notes: NoteSummary[];
}
export interface NoteSummary {
  path: string;
  title: string;
  /** How its citations stand, such as `12 steps · 2 changed`. */
  state: string;
  /** How many of them have only moved, and can be mended with no model. */
  moved: number;
  /** How many have changed or are gone. */
  stale: number;
}
export interface Walking {
  /** The note's name or workspace path, unless there is a `uri`. */
  path?: string | null;
  uri?: string | null;
  show?: boolean;
}
/** The argument of each command on a thread or on one of its answers. */
export interface SaveNote {
  thread: string;
  answer?: number | null;
  show?: boolean;
  path?: string | null;
  whole_thread?: boolean;
}
/** The argument of `askbase.fixNote` and `askbase.refreshNote`. */
export interface OnNote {
  uri: string;
  /** The line whose changed citations the user finds still right. */
  confirm_line?: number | null;
  run?: string | null;
}
/** The parameters of `askbase/event`. */
export interface EventParams {
  run: string;
  event: RunEvent;
  activity?: ActivityUpdate | null;
}
/** The client keeps its first `keep` steps and adds `steps` after them. */
export interface ActivityUpdate {
  keep: number;
  steps: ActivityStep[];
  plan: PlanItem[];
  indexing: string | null;
  /** Why the text so far, which is a whole answer, is being written again. */
  mending: string | null;
}
export interface PlanItem {
  text: string;
  done: boolean;
}
/** The parameters of `askbase/changed`: what a panel should fetch again. */
export interface Changed {
  thread?: string | null;
  note?: string | null;
}
export interface ModelName {
  model: string;
}
export interface ModelInfo {
  max_input_tokens?: number | null;
}
export interface ChatParams {
  chat: number;
  model: string;
  system: string;
  tools: ToolSpec[];
  messages: Message[];
}
/** A tool that a model may call. */
export interface ToolSpec {
  name: string;
  description: string;
  /**
   * One flat object with `additionalProperties: false`. Each property has a single `type`, and
   * the optional ones are missing from `required`. Protocols that need more derive it.
   */
  schema: { [k: string]: unknown };
}
export interface ToolResult {
  call_id: string;
  name: string;
  text: string;
  is_error: boolean;
}
/** What a model wrote in reply to one request. */
export interface Turn {
  /** The text for the user, without any reasoning. */
  text: string;
  calls: ToolCall[];
}
export interface ToolCall {
  id: string;
  name: string;
  /** As sent, so perhaps not JSON. A call without arguments has `{}`. */
  arguments: string;
}
export interface ChatResult {
  text?: string;
  calls?: ChatCall[];
  usage?: ChatUsage;
  error?: ChatError | null;
}
export interface ChatCall {
  id?: string;
  name?: string;
  arguments?: unknown;
}
export interface ChatUsage {
  input_tokens?: number | null;
  cached_tokens?: number | null;
  output_tokens?: number | null;
}
export interface ChatError {
  kind?: string;
  message?: string;
}
/** The parameters of `askbase/chatText`. */
export interface ChatText {
  chat: number;
  text: string;
}
export interface ChatId {
  chat: number;
}
