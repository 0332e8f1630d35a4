// A question whose answer is still coming.
import type { Run } from '../src/shared/messages';
import type { PlanItem } from '../src/shared/protocol';
import { element, icon, patch } from './dom';
import { fillProse } from './prose';
import { failureView, questionView, stepView } from './turn';

export function fillRun(view: HTMLElement, run: Run): void {
  const steps = run.steps.map((step) =>
    step.type === 'text'
      ? { source: 'text', build: () => element('div', 'prose') }
      : { source: JSON.stringify(step), build: () => stepView(step) },
  );
  const head = [
    { source: run.name, build: () => questionView(run) },
    {
      source: JSON.stringify(run.plan),
      build: () => element('ol', 'plan', ...run.plan.map(planItemView)),
    },
  ];
  const { indexing, mending, failure } = run;
  const activity = mending ?? (indexing ? `Indexing: ${indexing}` : 'Working…');
  const foot = {
    source: failure ?? activity,
    build: () => {
      if (failure) return failureView(failure);
      return element('div', mending ? 'step mending' : 'step', icon('loading'), activity);
    },
  };
  patch(view, [...head, ...steps, foot]);

  run.steps.forEach((step, at) => {
    const child = view.children[head.length + at];
    if (child && step.type === 'text') fillProse(child, step.html ?? '');
  });
  view.ariaBusy = String(!failure);
  view.classList.toggle('is-mending', Boolean(mending));
  view.classList.toggle('failed', failure !== undefined);
}

function planItemView({ text, done }: PlanItem): HTMLElement {
  const mark = icon(done ? 'pass-filled' : 'circle-large-outline');
  return element('li', done ? 'dim' : '', mark, text);
}
