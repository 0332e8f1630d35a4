import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { once } from 'node:events';
import { join } from 'node:path';
import { SOON } from './workbench.mjs';

/** By keyboard alone, a local answer. Then a model that fails, and one whose key stays out of the settings. */
export async function firstRun(code) {
  await code.open('src/client.py');
  await code.press('Control+k', 'a');
  await code.panel.locator('textarea:focus').waitFor();
  await code.page.keyboard.type('how long is the request timeout?\n');
  await code.answered('REQUEST_TIMEOUT_SECONDS = 30');
  await code.sees('local answer');

  await code.run('askbase: Why Is It This Way?');
  await code.lastTurn.locator('a.commit').first().click();
  await code.editor.locator('.view-line', { hasText: /Start/ }).first().waitFor();

  await code.statusItem.click();
  await code.choose('Ollama');
  await code.enter("model's id", 'absent');
  await code.enter("server's address", 'not a url');
  await code.enter('starts with http://', `${process.env.SCRIPTED_URL}/absent`);
  await code.enter('API key', '');
  const refusal = code.page.locator('.monaco-dialog-box', { hasText: /nothing has changed/ });
  assert.match(await refusal.innerText(), /with “askbase: Choose Model”/);
  await refusal.getByRole('button', { name: 'Edit' }).click();
  await code.page.locator('.quick-input-message', { hasText: "model's id" }).waitFor();
  assert.equal(await code.page.locator('.quick-input-box input').inputValue(), 'absent');
  await code.press('Escape');
  assert.match(await code.statusItem.innerText(), /local/);

  await cancelsTheTrial(code);

  // The button above a local answer asks again, with the selection.
  await code.open('src/client.py', 6);
  await code.run('askbase: Explain This');
  await code.answered(/Explain this code.*local answer/s);
  await code.click('Answer with a model');
  await enterModel(code, process.env.SCRIPTED_URL, 'planted-key');
  await code.toast('openai-compatible:scripted is ready');
  await code.answered('It retries until');
  await code.lastTurn.locator('.question .chip', { hasText: 'client.py:6-11' }).waitFor();
  await code.statusItem.filter({ hasText: 'scripted' }).waitFor();

  const settings = readFileSync(join(code.data, 'Machine/settings.json'), 'utf8');
  assert.match(settings, /openai-compatible:scripted/);
  assert.doesNotMatch(settings, /planted-key/);
  await code.ask('Do you have my key?');
  await code.answered('The key arrived.');
}

async function enterModel(code, address, key) {
  await code.choose('llama.cpp');
  await code.enter("model's id", 'scripted');
  await code.enter("server's address", address);
  await code.enter('API key', key);
}

async function cancelsTheTrial(code) {
  const silent = createServer((socket) => socket.on('error', () => {}).unref());
  await once(silent.listen(0, '127.0.0.1').unref(), 'listening');

  await code.statusItem.click();
  await enterModel(code, `http://127.0.0.1:${silent.address().port}`, '');
  const trial = await code.toast('Trying the model');
  await code.persist('the trial to end', async () => {
    if (await trial.isVisible()) await trial.getByRole('button', { name: 'Cancel' }).click(SOON);
    await trial.waitFor({ state: 'detached', ...SOON });
  });
  assert.equal(await code.page.locator('.monaco-dialog-box').count(), 0);
  assert.match(await code.statusItem.innerText(), /local/);
}
