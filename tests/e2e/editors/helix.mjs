// Helix with no plugin, configured as docs/editors.md says, and driven through tmux.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { waitFor } from './wait.mjs';

const { REPOSITORY, EDITOR_TOOLS, HOME, XDG_CONFIG_HOME, SCRIPTED_URL } = process.env;
process.env.ASKBASE_MODEL = 'openai-compatible:scripted';
process.env.ASKBASE_BASE_URL = SCRIPTED_URL;

const manual = readFileSync(join(REPOSITORY, 'docs/editors.md'), 'utf8');
mkdirSync(join(XDG_CONFIG_HOME, 'helix'), { recursive: true });
writeFileSync(join(XDG_CONFIG_HOME, 'helix/languages.toml'), manual.match(/```toml\n(.*?)```/s)[1]);

const tmux = (...args) =>
  execFileSync('tmux', ['-S', join(HOME, 'tmux'), '-f', '/dev/null', ...args], {
    encoding: 'utf8',
  });
const screen = () => tmux('capture-pane', '-p');
const keys = (...names) => tmux('send-keys', ...names);
const sees = (pattern) => waitFor(pattern, () => pattern.test(screen()));

async function open(path, line) {
  keys(`:open ${path}:${line}`, 'Enter');
  await sees(new RegExp(`NOR .*${path}.* ${line}:1`));
}

/** Opens the menu of code actions, and picks the first whose title matches. */
async function action(title) {
  const menu = () => screen().match(/askbase: [A-Z].*/g);
  const refused = () => /No (configured|code actions)/.test(screen());
  // Until the server is up, Helix says that it has none, and opens no menu.
  const titles = await waitFor('the menu', async () => {
    keys('Space', 'a');
    await waitFor('a reply', () => menu() ?? refused());
    if (menu()) return menu();
    keys('Escape');
    await waitFor('the refusal to clear', () => !refused());
  });
  const position = titles.findIndex((offered) => title.test(offered));
  assert(position >= 0, `no action matches ${title}`);
  keys(...Array(position).fill('Down'), 'Enter');
  await waitFor('the menu to close', () => !menu());
}

writeFileSync('todo.txt', 'ask: Where is the request timeout set?\n');
tmux('new', '-d', '-x', '160', '-y', '50', join(EDITOR_TOOLS, 'helix/bin/hx'), 'todo.txt');
try {
  await sees(/NOR .*todo\.txt/);
  await action(/Ask/);
  await sees(/It is set in/);
  await action(/Go to src\/config\.py:5/);
  await sees(/NOR .*src\/config\.py.* 5:/);

  keys('ga');
  await sees(/It is set in/);
  keys('/client\\.py:8', 'Enter', 'gd');
  await sees(/NOR .*src\/client\.py.* 8:/);

  await open('todo.txt', 1);
  keys('Space', 'k');
  await sees(/It is set in/);
  keys('%c', 'ask: Raise the timeout to a minute.', 'Escape');
  await sees(/Raise the timeout.*NOR /s);
  await action(/Ask/);
  await sees(/I propose a minute/);
  await action(/Review/);
  await sees(/\+REQUEST_TIMEOUT_SECONDS = 60/);
  await action(/Apply/);
  await sees(/NOR .*src\/config\.py \[\+\]/);
  assert.match(readFileSync('src/config.py', 'utf8'), /SECONDS = 30/);
  keys(':write', 'Enter');
  await waitFor('the file', () => readFileSync('src/config.py', 'utf8').includes('SECONDS = 60'));
} catch (error) {
  console.error(screen());
  throw error;
} finally {
  tmux('kill-server');
}
