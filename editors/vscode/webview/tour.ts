// A note in the side bar: its text, and the bar above it that says which step is on show.
import { stepLabel, type Tour } from '../src/shared/messages';
import type { Answer } from '../src/shared/protocol';
import { proseView } from './answer';
import { button, count, element, iconButton } from './dom';
import { command, send } from './host';

/** Its buttons stay while the step changes, so that they keep the focus. */
export class TourBar {
  private readonly position = element('span', 'position');
  private readonly place = element('span', 'place');
  readonly view = element(
    'nav',
    'tour-bar',
    iconButton('chevron-left', 'Previous step', command('previousCitation')),
    this.position,
    iconButton('chevron-right', 'Next step', command('nextCitation')),
    this.place,
    iconButton('edit', 'Edit the note', () => send({ type: 'editNote' })),
    iconButton('close', 'Close the note', command('newThread')),
  );

  constructor() {
    this.view.hidden = true;
    this.position.role = 'status';
  }

  show(tour?: Tour): void {
    this.view.hidden = !tour;
    if (!tour) return;

    const { citations } = tour.note;
    const cited = tour.step === undefined ? undefined : citations[tour.step];
    const isStale = cited?.standing.kind === 'stale';
    this.position.textContent = cited ? stepLabel(tour) : count(citations.length, 'step');
    this.place.textContent = isStale ? cited.standing.words : (cited?.short ?? '');
    this.place.title = cited?.label ?? '';
    this.place.classList.toggle('stale', isStale);
  }
}

export function noteView(answer: Answer): HTMLElement {
  const { moved = 0, stale = 0 } = answer.note ?? {};
  const actions = [
    moved > 0 && button('secondary', command('updateCitations'), `Update ${moved} moved`),
    stale > 0 && button('secondary', command('refreshSteps'), `Refresh ${stale} stale`),
  ];
  return element(
    'article',
    'turn note',
    element('h1', '', answer.question),
    element('p', 'dim', answer.footer),
    moved + stale > 0 && element('div', 'actions', ...actions),
    proseView(answer),
  );
}

/** Marks a step's citation, and the paragraph or item that holds it. Returns the citation. */
export function markStep(parent: Element, step?: number): Element | undefined {
  for (const marked of parent.querySelectorAll('.note .here')) marked.classList.remove('here');
  const citation = parent.querySelector(`.note [data-citation="${step ?? ''}"]`) ?? undefined;
  citation?.classList.add('here');
  citation?.closest('p, li, tr, h1, h2, h3, h4, h5, h6')?.classList.add('here');
  return citation;
}

/** Centres a step, and scrolls nothing but `parent` to do so. */
export function showStep(parent: Element, step?: number): void {
  const citation = markStep(parent, step);
  if (!citation) return;
  const { top, height } = parent.getBoundingClientRect();
  parent.scrollBy(0, citation.getBoundingClientRect().top - top - height / 2);
}
