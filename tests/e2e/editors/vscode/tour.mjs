// A note from the repository: offered, walked by keyboard, asked about, and brought up to date.
import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { waitFor } from '../wait.mjs';
import { change, commit } from './project.mjs';
import { SCRIPTED, withWorkbench } from './workbench.mjs';

const NOTE = 'notes/guide.md';
const GUIDE = `# How a request is sent

1. The timeout is a setting: src/config.py:5.
2. Each request uses it: src/client.py:8.
3. In the end it gives up: src/client.py:11.
`;

mkdirSync('notes');
writeFileSync(NOTE, GUIDE);
execFileSync('askbase', ['notes', 'check', '--fix']);
commit('Add a guide');

await withWorkbench(SCRIPTED, async (code) => {
  for (const part of [walk, askThere, goStale]) await part(code);
});

async function isAtStep(code, position, sentence) {
  await code.panel.locator('.tour-bar', { hasText: position }).waitFor();
  await code.panel.locator('li.here', { hasText: sentence }).waitFor();
}

async function walk(code) {
  await code.newThread();
  await code.panel.getByRole('button', { name: /How a request is sent.*3 steps/ }).press('Enter');
  await code.panel.locator('.note', { hasText: 'a setting: config.py:5.' }).waitFor();

  await code.press('Control+k', '.');
  await code.isAt('config.py', 5);
  await isAtStep(code, '1 of 3', 'The timeout');
  await code.press('Control+k', '.');
  await code.isAt('client.py', 8);
  await isAtStep(code, '2 of 3', 'Each request');
  await code.editor.locator('.view-overlays [class*="TextEditorDecorationType"]').waitFor();
}

async function askThere(code) {
  await code.untilPromptHasFocus(() => code.press('Control+k', 'a'));
  await code.chip.filter({ hasText: 'Step 2 of 3' }).waitFor();
  await code.type('Why this step?');
  await code.answered('So that nothing hangs');

  await code.reload();
  await isAtStep(code, '2 of 3', 'Each request');
  await code.run('askbase: Next Citation');
  await code.isAt('client.py', 11);
}

async function goStale(code) {
  change('src/config.py', '= 30', '= 60');
  change('src/client.py', '    raise', '    log(path)\n    raise');
  await code.panel.locator('.note .citation.changed', { hasText: 'config.py:5' }).waitFor();
  await code.panel.getByRole('button', { name: 'Update 1 moved' }).waitFor();

  await code.run('askbase: Walk a Note');
  await code.choose(/How a request is sent.*1 changed, 1 moved/);
  await code.panel.locator('.tour-bar', { hasText: '3 steps' }).waitFor();
  await code.click('Update 1 moved');
  await waitFor('the note to be saved', () => readFileSync(NOTE, 'utf8').includes('#L12'));
  await code.sees('3 steps · 1 changed · notes');
}
