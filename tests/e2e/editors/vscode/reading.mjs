import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { waitFor } from '../wait.mjs';

/** Following a stream, a table in a narrow bar, and diagrams. */
export async function reading(code) {
  const main = code.panel.locator('main');
  const scroll = () =>
    main.evaluate(({ scrollTop, scrollHeight, clientHeight }) => ({
      top: scrollTop,
      below: scrollHeight - clientHeight - scrollTop,
    }));

  await code.ask('Write on and on.');
  await waitFor('the view to follow', async () => {
    const { top, below } = await scroll();
    return top > 200 && below < 2;
  });
  await main.evaluate((view) => (view.scrollTop = 50));
  await code.prompt.press('Escape');
  await code.answered('cancelled');
  assert.equal((await scroll()).top, 50);

  const requests = [];
  const note = (request) => requests.push(request.url());
  code.page.on('request', note);
  await code.ask('Draw it.');
  const drawing = code.lastTurn
    .locator('.diagram', { hasText: 'unchecked' })
    .locator('img:visible');
  const svg = decodeURIComponent(await drawing.getAttribute('src'));
  code.page.off('request', note);

  assert.match(svg, /^data:image\/svg\+xml,.*>Retry</s);
  assert.doesNotMatch(svg, /<(image|img|script)/);
  assert.equal(await code.lastTurn.locator('a, svg').count(), 0);
  assert.deepEqual(
    requests.filter((url) => url.includes('planted')),
    [],
  );
  await code.lastTurn.locator('pre > code', { hasText: 'no such diagram' }).waitFor();

  const fits = (view) => view.scrollWidth <= view.clientWidth;
  assert(await code.lastTurn.locator('table').evaluate(fits));

  await code.click('Open large');
  const tab = code.page.locator('.tab.active', { hasText: 'diagram' });
  await tab.waitFor();
  await code.run('View: Close Editor');
  await waitFor(
    'the large diagram to go',
    async () => (await code.page.locator('iframe.webview').count()) === 1,
  );
}

/** An answer that is being mended, a light citation, and an excerpt. */
export async function mending(code) {
  await code.ask('Show me the loop.');
  await code.lastTurn.locator('.mending', { hasText: 'Mending citations' }).waitFor();
  await code.sees('The first try is at');
  writeFileSync(join(process.env.HOME, 'mend'), '');
  await code.answered('It loops in client.py:7, and gives up (:11).');
  assert.doesNotMatch(await code.lastTurn.innerText(), /first try|Mending/);

  await code.lastTurn.locator('a.citation', { hasText: /^:11$/ }).click();
  await code.isAt('client.py', 11);
  const heading = code.lastTurn.locator('p:has(+ pre) > a.citation', { hasText: 'client.py:7-8' });
  await code.lastTurn.locator('pre', { hasText: /^for _ in range\(MAX_RETRIES\):/ }).waitFor();
  await heading.click();
  await code.isAt('client.py', 7);
}
