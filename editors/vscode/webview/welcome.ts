// What the page shows before the first question.
import type { NoteSummary } from '../src/shared/protocol';
import { button, element, icon } from './dom';
import { command, send } from './host';
import { offerView } from './model-offer';

const EXAMPLES = ['What is this project, and where do I start?', 'How are the tests run?'];

/** The rest are in the picker. */
const MAX_NOTES = 6;

export function welcomeView(notes: NoteSummary[]): HTMLElement {
  return element(
    'div',
    'welcome',
    icon('comment-discussion'),
    element('h2', '', 'Ask about this workspace'),
    element(
      'p',
      'dim',
      'Each citation is checked against your files. Nothing is written until you accept it.',
    ),
    offerView(),
    ...EXAMPLES.map((text) => button('example', () => send({ type: 'ask', text }), text)),
    notes.length > 0 && element('h3', '', 'Walk a note'),
    ...notes.slice(0, MAX_NOTES).map(noteButton),
    notes.length > MAX_NOTES && button('link', command('walkNote'), `All ${notes.length} notes`),
  );
}

function noteButton({ path, title, state, stale }: NoteSummary): HTMLElement {
  const standing = element('div', stale > 0 ? 'standing stale' : 'dim', state);
  const view = button('example', () => send({ type: 'walk', path }), title, standing);
  view.title = path;
  return view;
}

export function noFolderView(): HTMLElement {
  return element(
    'div',
    'welcome',
    icon('folder-opened'),
    element('h2', '', 'No folder is open'),
    element('p', 'dim', 'Open a folder to ask about its code.'),
    button('primary', () => send({ type: 'openFolder' }), 'Open Folder'),
  );
}
