// A user whose VS Code has a model already, from the extension in provider/.
import assert from 'node:assert/strict';
import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { withWorkbench } from './workbench.mjs';

const PROVIDER = fileURLToPath(new URL('provider', import.meta.url));
const PROVIDER_LOG = join(process.env.HOME, 'provider.log');
const SIGNED_OUT = join(process.env.HOME, 'signed-out');
const ANSWER = 'Acme says that it is REQUEST_TIMEOUT_SECONDS = 30';

async function asksAndAgreesOnce(code) {
  await code.newThread();
  await code.panel.getByRole('button', { name: 'Use Acme Small' }).waitFor();
  await code.type('how long is the request timeout?');
  await code.answered('local answer');
  assert.ok(!existsSync(PROVIDER_LOG), 'nothing is sent before the user chooses');

  writeFileSync(SIGNED_OUT, '');
  await code.click('Answer with Acme Small');
  const refusal = code.page.locator('.monaco-dialog-box', { hasText: 'reply was empty' });
  await refusal.getByRole('button', { name: 'Cancel' }).click();
  assert.match(await code.statusItem.innerText(), /local/);

  rmSync(SIGNED_OUT);
  await code.click('Answer with Acme Small');
  await code.answered(ANSWER);
  await code.lastTurn.locator('a.citation.verified').first().waitFor();
  assert.match(readFileSync(PROVIDER_LOG, 'utf8'), /read_file/);
}

async function meetsEachError(code) {
  await code.ask('Spend the quota');
  await code.lastTurn.locator('.alert', { hasText: 'used up (No credits left)' }).waitFor();
  await code.click('Retry');
  await code.answered(ANSWER);
  await code.ask('Deny consent');
  await code.answered('Manage Language Model Access');
  await code.ask('Overflow once');
  await code.answered(ANSWER);

  await code.ask('Never finish');
  await code.sees('Acme is still writing');
  await code.run('askbase: Stop');
  await code.answered('Acme is still writing');
}

async function findsItFirstInThePicker(code) {
  await code.statusItem.click();
  const first = code.quickRows.and(code.page.locator('[data-index="0"]'));
  await first.filter({ hasText: 'Acme Small' }).waitFor();
  assert.equal(await code.quickRows.filter({ hasText: 'Silent' }).count(), 0);
  await first.click();
  await code.toast('vscode:acme/small is ready');
}

/** Each extension has its own copy of the API, so only its own code can take a part away. */
async function startsInAFork(code) {
  const extensions = join(code.data, 'extensions');
  const folder = readdirSync(extensions).find((name) => name.startsWith('askbase.askbase'));
  const main = join(extensions, folder, 'dist/extension.js');
  const bundle = readFileSync(main, 'utf8');
  writeFileSync(main, `require('vscode').lm = {};\n${bundle}`);
  await code.reload();

  await code.ask('how long is the request timeout?');
  await code.answered('The editor has no model acme/small');
}

async function journey(code) {
  await asksAndAgreesOnce(code);
  await meetsEachError(code);
  await findsItFirstInThePicker(code);
  await startsInAFork(code);
}

await withWorkbench({ PROVIDER_LOG, SIGNED_OUT }, journey, {}, [PROVIDER]);
