// Accepting where saving formats the file, undoing that, and accepting where saving fails.
import assert from 'node:assert/strict';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { waitFor } from '../wait.mjs';
import { SCRIPTED, withWorkbench } from './workbench.mjs';

const FILE = 'src/config.py';
const onDisk = () => readFileSync(FILE, 'utf8');
const original = `# Not trimmed.   \n${onDisk()}`;
writeFileSync(FILE, original);

async function acceptAndUndo(code, path, whileAccepted) {
  await code.click('Accept');
  await code.toast(`Saved ${path}`);
  await code.panel.locator('.proposal.accepted').waitFor();
  whileAccepted();
  await code.answerToast(`Saved ${path}`, 'Undo');
  await code.panel.locator('.proposal.pending').waitFor();
}

async function journey(code) {
  await code.ask('Note the timeout.');
  await code.answered('I propose a note.');
  await acceptAndUndo(code, 'notes/timeout.md', () => assert(existsSync('notes/timeout.md')));
  await waitFor('the note to be deleted', () => !existsSync('notes/timeout.md'));

  await code.ask('Raise the timeout to a minute.');
  await code.answered('I propose a minute.');
  await acceptAndUndo(code, FILE, () => assert.match(onDisk(), /trimmed\.\n[^]*SECONDS = 60/));
  await waitFor('the old text', () => onDisk() === original);
  await code.type('Is the change in?');
  await code.answered('No, you undid it.');

  writeFileSync(join(process.env.HOME, 'fail-to-save'), '');
  await code.panel.getByRole('button', { name: 'Accept' }).click();
  await code.toast('was not saved: EISDIR');
}

const failingSave = fileURLToPath(new URL('failing-save', import.meta.url));
await withWorkbench(SCRIPTED, journey, { 'files.trimTrailingWhitespace': true }, [failingSave]);
