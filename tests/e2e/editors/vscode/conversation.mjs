/** Streaming, stopping, replies, follow-ups and old threads. */
export async function conversation(code) {
  await code.newThread();
  await code.prompt.fill('Think aloud,');
  await code.prompt.press('Shift+Enter');
  await code.prompt.pressSequentially('at length.\n');
  await code.lastTurn.locator('.plan li', { hasText: 'Report back' }).waitFor();
  await code.lastTurn.locator('.step', { hasText: 'MAX_RETRIES' }).waitFor();
  await code.lastTurn.locator('.prose strong', { hasText: 'first' }).waitFor();
  await code.prompt.press('Escape');
  await code.answered('cancelled');

  await code.ask('Where is the request timeout set?');
  await code.answered('It is set in');

  await code.ask('Which limit should I change?');
  await code.answered('For reads or for writes?');
  await code.click('writes: all others');
  await code.answered('Writes have no limit');

  await code.ask('What do others use?');
  await code.answered('usual HTTP timeout');
  await code.click('Search the web');
  await code.answered('Others use half a minute.');

  await code.run('askbase: Reopen a Thread');
  await code.choose('Where is the request timeout set?');
  await code.answered('It is set in');
  await code.type('And the retries?');
  await code.answered('Three: src/config.py:6');
}
