// A finished answer, with its sources and what the user can do next.
import { holderOf } from '../src/shared/messages';
import type { Answer, Pending, ProposalSummary, Stop } from '../src/shared/protocol';
import { drawDiagram } from './diagram';
import { button, count, element, foldView, icon, iconButton, pathView } from './dom';
import { send } from './host';
import { offerView } from './model-offer';
import { linkTo } from './preview';
import { fillProse } from './prose';
import { sourcesView } from './sources';
import { alertView, failureView, questionView, stepView } from './turn';

const LIMITS: Stop[] = ['turn_limit', 'token_budget', 'time_limit', 'repeated_call', 'cut_off'];

/** Only the thread's last answer can be replied to. */
export function answerView(answer: Answer, isLast: boolean): HTMLElement {
  const { steps, proposals, sources } = answer;
  return element(
    'article',
    answer.kind === 'local' ? 'turn local' : 'turn',
    questionView({ ...answer, revision: answer.revision?.name }),
    isLast && answer.kind === 'local' && answer.stop === 'complete' && offerView(true),
    steps.length > 0 && foldView('steps', count(steps.length, 'step'), steps.map(stepView)),
    ...(answer.stop === 'error' ? failedViews(answer, isLast) : answeredViews(answer, isLast)),
    ...proposals.map((proposal) => proposalView(answer.thread, proposal)),
    sources.length > 0 && sourcesView(answer),
    footerView(answer),
  );
}

function answeredViews(answer: Answer, isLast: boolean) {
  const { pending, preamble } = answer;
  if (!isLast) return [proseView(answer)];

  // A paused run's text ends with its options, which become buttons.
  if (pending?.type === 'question') {
    const asked = element('div', 'prose asked', pending.question);
    return [preamble && proseView(answer, preamble.html), asked, pendingView(pending)];
  }

  return [
    proseView(answer),
    pending && pendingView(pending),
    LIMITS.includes(answer.stop) && element('div', 'actions', reply('Continue', 'Continue.')),
  ];
}

/** The cause is an alert: below what the model had written, and above what askbase had found. */
function failedViews(answer: Answer, isLast: boolean) {
  const prose = proseView(answer);
  prose.querySelector('.remark')?.remove();
  const alert = (isLast ? failureView : alertView)(answer.stop_reason ?? 'This answer failed.');
  return answer.partial ? [prose, alert] : [alert, prose];
}

export function proseView(answer: Answer, html = answer.html): HTMLElement {
  const view = element('div', 'prose');
  fillProse(view, html ?? '');

  for (const link of view.querySelectorAll<HTMLElement>('a[data-citation]')) {
    link.removeAttribute('title');
    markBreaks(link);
    linkTo(link, answer, Number(link.dataset.citation));
  }
  for (const link of view.querySelectorAll<HTMLElement>('a[data-commit]')) {
    const id = { ...holderOf(answer), commit: link.dataset.commit };
    link.addEventListener('click', (click) => {
      click.preventDefault();
      send({ type: 'open', id });
    });
  }
  for (const remark of view.querySelectorAll('.remark')) remark.prepend(icon('info'));
  for (const code of view.querySelectorAll('pre > code.language-mermaid')) void drawDiagram(code);
  return view;
}

/** A citation may wrap after a folder, or in a table before its lines, but not within a range. */
function markBreaks(link: HTMLElement): void {
  const [path = '', lines = ''] = link.textContent.split(/(?<=:)(?=[^:]*$)/);
  const parts = path.split(/(?<=\/)/).flatMap((part) => [part, element('wbr', '')]);
  if (!link.closest('td')) parts.pop();
  link.replaceChildren(...parts, element('span', 'lines', lines));
}

function reply(label: string, text: string, className = 'secondary'): HTMLElement {
  return button(className, () => send({ type: 'reply', text }), label);
}

function pendingView(pending: Pending): HTMLElement {
  if (pending.type === 'web') {
    return element(
      'div',
      'actions',
      reply('Search the web', 'yes', 'primary'),
      reply('Do not search', 'no'),
    );
  }
  return element(
    'div',
    'actions options',
    ...pending.options.map((option) => reply(option, option)),
  );
}

function proposalView(
  thread: string,
  { id: proposal, path, status }: ProposalSummary,
): HTMLElement {
  const action = (className: string, label: string, type: 'review' | 'accept' | 'reject') =>
    button(className, () => send({ type, id: { thread, proposal } }), label);
  return element(
    'div',
    `proposal ${status}`,
    element(
      'header',
      '',
      icon('diff'),
      pathView(path),
      element('span', 'dim', status === 'pending' ? 'proposed' : status),
    ),
    status === 'pending' &&
      element(
        'div',
        'actions',
        action('primary', 'Review', 'review'),
        action('secondary', 'Accept', 'accept'),
        action('secondary', 'Reject', 'reject'),
      ),
  );
}

function footerView(answer: Answer): HTMLElement {
  const line = element('span', 'dim', answer.footer);
  line.title = answer.summary;
  return element(
    'footer',
    '',
    line,
    iconButton('copy', 'Copy the answer', () => send({ type: 'copy', text: answer.plain })),
    iconButton('save', 'Save as a note', () => send({ type: 'saveNote', answer: answer.index })),
  );
}
