// The card that shows the cited lines while a citation is hovered or has the focus.
import { holderOf } from '../src/shared/messages';
import type { Answer, Citation, Opening, Place } from '../src/shared/protocol';
import { count, element } from './dom';
import { send } from './host';
import { colour, unindented } from './prose';

/** Long enough that a pointer passing over a citation opens nothing. */
const DELAY_MS = 250;
const MAX_LINES = 14;
const GAP_PX = 4;

export const card = element('div', 'preview');
card.role = 'tooltip';
card.hidden = true;

let wanted: { id: Opening; cited?: Citation; link: HTMLElement; timer: number } | undefined;

/** Makes an element open a citation when clicked, and preview it before that. */
export function linkTo(link: HTMLElement, answer: Answer, citation: number): void {
  const id = { ...holderOf(answer), citation };
  const want = () => {
    hidePreview();
    const timer = window.setTimeout(() => send({ type: 'preview', id }), DELAY_MS);
    wanted = { id, cited: answer.citations[citation], link, timer };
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

export function showPreview(id: Opening, place: Place): void {
  if (!wanted || JSON.stringify(wanted.id) !== JSON.stringify(id)) return;
  const { standing, quote } = wanted.cited ?? {};
  const lines = place.text.trimEnd().split('\n');
  const more = lines.length - MAX_LINES;
  card.replaceChildren(
    element(
      'header',
      '',
      element('span', '', place.label),
      element('span', `standing ${standing?.kind ?? ''}`, standing?.words),
    ),
    excerptView(place, lines.slice(0, MAX_LINES)),
    more > 0 ? element('footer', 'dim', `and ${count(more, 'line')}`) : '',
    quote
      ? element('footer', 'quote', element('span', 'dim', 'Quoted: '), element('code', '', quote))
      : '',
  );
  card.hidden = false;

  const { top, bottom } = wanted.link.getBoundingClientRect();
  const fitsBelow = bottom + GAP_PX + card.offsetHeight <= window.innerHeight;
  card.style.top = `${fitsBelow ? bottom + GAP_PX : Math.max(0, top - GAP_PX - card.offsetHeight)}px`;
}

function excerptView({ path, start_line }: Place, lines: string[]): HTMLElement {
  const code = element('code', '', unindented(lines));
  colour(code, path.split('.').at(-1) ?? '');
  const numbers = element('span', 'numbers', lines.map((_, at) => start_line + at).join('\n'));
  return element('pre', '', numbers, code);
}
