// What a finished answer and a running one both show: the question, and the steps taken.
import { spanLabel, type Chip, type Run, type Step } from '../src/shared/messages';
import { button, element, icon } from './dom';
import { command, send } from './host';

const CALL_ICONS = { ok: 'check', failed: 'close', running: 'loading' };

export function questionView(asked: Pick<Run, 'question' | 'selection' | 'revision'>) {
  const { question, selection, revision } = asked;
  const tooltip = selection && spanLabel(selection);
  return element(
    'div',
    'question',
    element('p', '', question),
    tooltip && chipView({ icon: 'selection', label: tooltip.replace(/.*\//, ''), tooltip }),
    revision && chipView({ icon: 'tag', label: revision }),
  );
}

export function chipView(chip: Chip, action?: HTMLElement): HTMLElement {
  const view = element(
    'span',
    'chip',
    icon(chip.icon),
    element('span', 'label', chip.label),
    action,
  );
  view.title = chip.tooltip ?? chip.label;
  return view;
}

export function stepView(step: Step): HTMLElement {
  const name = step.type === 'call' ? CALL_ICONS[step.outcome ?? 'running'] : 'info';
  const view = element('div', 'step', icon(name), element('span', '', step.text));
  view.classList.add(step.type);
  view.classList.toggle('delegated', step.type === 'call' && step.delegated);
  view.title = step.text;
  return view;
}

export function alertView(text: string): HTMLElement {
  const view = element('div', 'alert', icon('error'), element('span', '', text));
  view.role = 'alert';
  return view;
}

/** Why the newest question has no answer, and a way to ask it again. */
export function failureView(cause: string): HTMLElement {
  const actions = element(
    'div',
    'actions',
    button('primary', () => send({ type: 'retry' }), 'Retry'),
    button('secondary', command('chooseModel'), 'Choose a model'),
  );
  return element('div', '', alertView(cause), actions);
}
