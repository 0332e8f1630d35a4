import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { waitFor } from '../wait.mjs';

/** By keyboard alone, a local answer. Then a model, whose key stays out of the settings. */
export async function firstRun(code) {
  await code.open('src/client.py');
  await code.press('Control+k', 'a');
  await code.panel.locator('textarea:focus').waitFor();
  await code.page.keyboard.type('how long is the request timeout?\n');
  await code.answered('REQUEST_TIMEOUT_SECONDS = 30');
  await code.sees('local answer');

  await code.statusItem.click();
  await code.choose('llama.cpp');
  await code.enter("model's id", 'scripted');
  await code.enter('address', process.env.SCRIPTED_URL);
  await code.enter('API key', 'planted-key');
  await code.toast('openai-compatible:scripted is ready');
  await code.statusItem.filter({ hasText: 'scripted' }).waitFor();

  const settings = await waitFor('the saved settings', () =>
    readFileSync(join(code.data, 'Machine/settings.json'), 'utf8'),
  );
  assert.match(settings, /openai-compatible:scripted/);
  assert.doesNotMatch(settings, /planted-key/);
  await code.ask('Do you have my key?');
  await code.answered('The key arrived.');
}
