// The card that shows the cited lines while a citation is hovered or has the focus.
import type { CitationId, Place } from '../src/shared/protocol';
import { element, pathView } from './dom';
import { send } from './host';
import { colour } from './prose';

/** Long enough that a pointer passing over a citation opens nothing. */
const DELAY_MS = 250;
const MAX_LINES = 14;
const GAP_PX = 4;

export const card = element('div', 'preview');
card.role = 'tooltip';
card.hidden = true;

let wanted: { id: CitationId; link: HTMLElement; timer: number } | undefined;

/** Makes an element open a citation when clicked, and preview it before that. */
export function linkTo(link: HTMLElement, id: CitationId): void {
  const want = () => {
    hidePreview();
    wanted = { id, link, timer: window.setTimeout(() => send({ type: 'preview', id }), DELAY_MS) };
  };
  link.addEventListener('mouseenter', want);
  link.addEventListener('focus', want);
  link.addEventListener('mouseleave', hidePreview);
  link.addEventListener('blur', hidePreview);
  link.addEventListener('click', (click) => {
    click.preventDefault();
    hidePreview();
    send({ type: 'open', id });
  });
}

export function hidePreview(): void {
  clearTimeout(wanted?.timer);
  wanted = undefined;
  card.hidden = true;
}

export function showPreview(id: CitationId, place: Place, standing: string): void {
  if (wanted?.id.answer !== id.answer || wanted.id.citation !== id.citation) return;
  const all = place.text.trimEnd().split('\n');
  const lines = all.slice(0, MAX_LINES);
  const indents = lines.filter((line) => line.trim()).map((line) => line.search(/\S/));
  const code = element(
    'code',
    '',
    lines.map((line) => line.slice(Math.min(...indents))).join('\n'),
  );
  colour(code, place.path.split('.').at(-1) ?? '');
  card.replaceChildren(
    element('header', '', pathView(place.label), element('span', 'dim', standing)),
    element(
      'pre',
      '',
      element('span', 'numbers', lines.map((_, at) => place.start_line + at).join('\n')),
      code,
    ),
    all.length > MAX_LINES ? element('footer', 'dim', `${all.length - MAX_LINES} more lines`) : '',
  );
  card.hidden = false;

  const { top, bottom } = wanted.link.getBoundingClientRect();
  const fitsBelow = bottom + GAP_PX + card.offsetHeight <= window.innerHeight;
  card.style.top = `${fitsBelow ? bottom + GAP_PX : Math.max(0, top - GAP_PX - card.offsetHeight)}px`;
}
