// Seen text is kept, a running thread is shown as running, and a thread outlives a change of folders.
import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { waitFor } from '../wait.mjs';
import { change } from './project.mjs';
import { SCRIPTED, withWorkbench } from './workbench.mjs';

const { HOME } = process.env;

await withWorkbench(SCRIPTED, async (code) => {
  for (const part of [
    questionBack,
    ownRun,
    maskedQuestion,
    terminalRun,
    reload,
    addedFolder,
    noFolder,
  ])
    await part(code);
});

async function questionBack(code) {
  await code.ask('Explain, then ask me.');
  await code.answered(/is in config.py:5\.\s*Shall I go on\?/);
  await code.lastTurn.locator('.prose a.verified').waitFor();
  await code.click('Do');
  await code.answered('Going on.');
  await code.panel.getByTitle('waits for your reply').waitFor({ state: 'detached' });
}

async function ownRun(code) {
  await code.ask('Begin, and hang.');
  await code.sees('and then');

  // Only the run on show is stopped.
  await code.ask('Never finish.');
  await code.sees('Still thinking');
  await code.prompt.press('Escape');
  await code.lastTurn.locator('.remark', { hasText: 'Cancelled.' }).waitFor();
  await code.reopen(/Begin, and hang.*running/);
  await code.answered('still being answered');
  await code.prompt.press('Escape');
  await code.answered(/and then.*cancelled · partial · 1 verified/s);
}

/** The store lists a running question too, but masked. Fetching the thread must not double it. */
async function maskedQuestion(code) {
  await code.ask('Where is the request timeout set?');
  await code.answered('It is set in');
  await code.type(`With ghp_${'a1B2'.repeat(9)}: Never finish.`);
  await code.sees('Still thinking');

  change('src/config.py', '= 30', '= 31');
  await code.panel.locator('.prose .citation.changed').waitFor();
  assert.equal(await code.panel.locator('.turn').count(), 2);
  change('src/config.py', '= 31', '= 30');
  await code.prompt.press('Escape');
  await code.answered('cancelled');
}

async function terminalRun(code) {
  const env = { ...process.env, ...SCRIPTED };
  const terminal = spawn('askbase', ['ask', 'In a terminal: Begin, and hang.'], { env });
  try {
    await waitFor('the run to be listed', () => listed().includes('(running)'));
    await code.reopen(/In a terminal.*running/);
    await code.answered('running · partial · 1 verified');
  } finally {
    terminal.kill('SIGKILL');
  }
  await code.answered(/and then.*This run was interrupted/s);
}

async function reload(code) {
  await code.ask('Before a reload: Begin, and hang.');
  await code.sees('and then');
  await code.reload();
  await code.answered(/Before a reload.*and then.*cancelled · partial · 1 verified/s);
  await code.lastTurn.locator('.steps summary').click();
  await code.lastTurn.locator('.step', { hasText: 'config.py' }).waitFor();
}

/** Only in a saved workspace can a folder be added without a reload. */
async function addedFolder(code) {
  const file = join(HOME, 'both.code-workspace');
  const workspace = (...paths) => JSON.stringify({ folders: paths.map((path) => ({ path })) });
  writeFileSync(file, workspace(process.cwd()));
  await code.page.goto(new URL(`/?workspace=${file}`, code.page.url()).href);
  await code.ready();
  await code.ask('Raise the timeout to a minute.');
  await code.answered('I propose a minute.');

  mkdirSync(join(HOME, 'other'));
  const renamed = code.lastTurn.locator('.proposal', { hasText: 'project/src' });
  await code.rewrite(file, workspace(process.cwd(), join(HOME, 'other')), () =>
    renamed.isVisible(),
  );
  await code.click('Accept');
  await waitFor('the change', () => readFileSync('src/config.py', 'utf8').includes('= 60'));
  await code.type('And the timeout?');
  const source = (path) => code.lastTurn.locator(`.sources .name[title="${path}"]`);
  await source('project/src/config.py').waitFor({ state: 'attached' });

  await code.rewrite(file, workspace(process.cwd()), () => source('src/config.py').count());
  await code.lastTurn.locator('.prose a.verified').click();
  await code.editor.locator('.view-overlays [class*="TextEditorDecorationType"]').waitFor();
  await code.isAt('config.py', 5);
}

async function noFolder(code) {
  await code.page.goto(new URL('/?ew=true', code.page.url()).href);
  await code.ready();
  await code.newThread();
  await code.panel.getByRole('button', { name: 'Open Folder' }).waitFor();
  await code.type('Where is the request timeout set?');
  await code.toast('Open a folder to ask about its code.');
}

function listed() {
  return execFileSync('askbase', ['threads', 'list'], { encoding: 'utf8' });
}
