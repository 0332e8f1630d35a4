// The one button that gets a model to answer: the editor's own, or else one that the user picks.
import type { Offer } from '../src/shared/messages';
import { button, element } from './dom';
import { send } from './host';

/** `model` is null if none is chosen, and undefined until that is known. */
const state: { offer?: Offer; model?: string | null } = {};

/** Above a local answer, the button also asks its question again. */
export function offerView(asksAgain = false): HTMLElement {
  const view = element('div', asksAgain ? 'offer again' : 'offer');
  fill(view);
  return view;
}

export function updateOffers(change: Partial<typeof state>): void {
  Object.assign(state, change);
  document.querySelectorAll<HTMLElement>('.offer').forEach(fill);
}

function fill(view: HTMLElement): void {
  const asksAgain = view.classList.contains('again');
  const offer = state.model === null ? state.offer : undefined;
  view.replaceChildren();
  if (!offer && !asksAgain) return;

  const name = offer?.name ?? state.model?.replace(/^[^:]*:/, '') ?? 'a model…';
  const use = () => send({ type: 'useModel', offer: offer?.id, asksAgain });
  view.append(button('primary', use, `${asksAgain ? 'Answer with' : 'Use'} ${name}`));
  if (offer) {
    const effect = `Your questions, and the code that bears on them, then go to its provider (${offer.vendor}).`;
    view.append(element('p', 'dim', effect));
  }
}
