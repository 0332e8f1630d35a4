// Asking at a version, reading and asking about an old file, and explaining a change.
import assert from 'node:assert/strict';
import { change, commit, git } from './project.mjs';
import { SCRIPTED, SOON, withWorkbench } from './workbench.mjs';

git('tag', 'v1.0');
change('src/config.py', 'RETRIES = 3', 'RETRIES = 5');
commit('Try five times');

await withWorkbench(SCRIPTED, async (code) => {
  for (const part of [atVersion, oldFile, reload, changes]) await part(code);
});

function line(code, text) {
  return code.editor.locator('.view-line', { hasText: text }).first();
}

async function atVersion(code) {
  await code.untilPromptHasFocus(async () => {
    await code.run('askbase: Ask at a Version');
    await code.choose(/^v1.0 ?tag/);
  });
  await code.chip.filter({ hasText: 'v1.0' }).waitFor();
  await code.type('How many retries then?');
  await code.answered('Three, then: config.py@');
  await code.lastTurn.locator('.question .chip', { hasText: 'v1.0' }).waitFor();
  await code.panel.getByPlaceholder('Follow up at v1.0').waitFor();
}

async function oldFile(code) {
  await code.lastTurn.locator('a.citation').click();
  await code.isAt('config.py at', 6);
  await code.persist('the refusal to edit', async () => {
    await code.press('x');
    await code.page.getByText('Editor is read-only').first().waitFor(SOON);
  });

  await code.newThread();
  await line(code, /MAX_RETRIES\s=\s3/).click();
  await code.press('Home', 'Shift+End');
  await code.chip.filter({ hasText: 'config.py:6 at' }).waitFor();
  await code.type('What was this for?');
  await code.answered('It capped the retries: config.py@');
}

async function reload(code) {
  await code.ask('Raise the timeout to a minute.');
  await code.answered('I propose a minute.');
  await code.run('View: Keep Editor');
  await code.click('Review');
  const proposed = code.editor.locator('.modified .view-line', { hasText: /SECONDS\s=\s60/ });
  await proposed.waitFor();

  await code.reload();
  await proposed.waitFor();
  await code.page.locator('.tab', { hasText: 'config.py at' }).click();
  await line(code, /MAX_RETRIES\s=\s3/).waitFor();
}

async function changes(code) {
  change('src/client.py', 'def fetch', 'def download');
  for (const [label, said] of [
    ['Try five times', 'It retries five times'],
    ['Uncommitted work', 'It renames fetch'],
  ]) {
    await code.run('askbase: Explain a Change');
    await code.page.getByPlaceholder('Pick a change').waitFor();
    await code.choose(label);
    await code.answered(said);
  }
  assert.equal(await code.panel.locator('.turn').count(), 1);
}
