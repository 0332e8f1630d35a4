import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { waitFor } from '../wait.mjs';

const onDisk = (text) => readFileSync('src/config.py', 'utf8').includes(text);

/** A proposal in the diff editor: accepted and undone, and rejected with a comment. */
export async function review(code) {
  await code.ask('Raise the timeout to a minute.');
  await code.answered('I propose a minute.');
  await code.click('Review');
  await code.editor.locator('.modified .view-line', { hasText: /SECONDS\s=\s60/ }).waitFor();
  assert(onDisk('SECONDS = 30'));
  await code.editorActions.getByText('Accept').click();
  await code.toast('Saved src/config.py');
  assert(onDisk('SECONDS = 60'));
  await code.isAt('config.py', 5);
  await code.answerToast('Saved src/config.py', 'Undo');
  await waitFor('the change to be undone', () => onDisk('SECONDS = 30'));
  await code.lastTurn.locator('.proposal.pending').waitFor();

  // The light bulb's Apply is Accept.
  await code.open('src/client.py', 8);
  await code.codeAction('Apply the change');
  await waitFor('the change to be saved', () => onDisk('SECONDS = 60'));
  await code.answerToast('Saved src/config.py', 'Undo');
  await waitFor('the change to be undone', () => onDisk('SECONDS = 30'));

  await code.ask('Retry more often.');
  await code.answered('I propose nine.');
  await code.click('Reject');
  await code.enter('Say what should change', 'Nine is too many.');
  await code.answered('Then I leave it at three.');
  await code.panel.locator('.proposal.declined').waitFor();
  assert(onDisk('RETRIES = 3'));
}
