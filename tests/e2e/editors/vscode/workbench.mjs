// VS Code (as code-server) with the packaged extension, in Chromium, on the current folder.
import { execFileSync, spawn } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, mkdtempSync, statSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { basename, delimiter, join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { PATIENCE_MS, waitFor } from '../wait.mjs';

const { REPOSITORY, EDITOR_TOOLS, HOME, PATH } = process.env;
const EXTENSION = join(REPOSITORY, 'editors/vscode');
const { chromium } = createRequire(`${EXTENSION}/`)('playwright-core');

/** Nothing that would reach for a network, save a file unasked or cover the page. */
const QUIET = {
  'telemetry.telemetryLevel': 'off',
  'extensions.autoCheckUpdates': false,
  'extensions.ignoreRecommendations': true,
  'workbench.enableExperiments': false,
  'workbench.startupEditor': 'none',
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
  'workbench.tips.enabled': false,
  'chat.disableAIFeatures': true,
  'json.schemaDownload.enable': false,
  'typescript.disableAutomaticTypeAcquisition': true,
  'files.autoSave': 'off',
  'git.enabled': false,
  'editor.minimap.enabled': false,
  'terminal.integrated.gpuAcceleration': 'off',
};

/** How long one try of a step may take, if the step is tried until it works. */
export const SOON = { timeout: 5000 };

/** The environment that names the scripted model. */
export const SCRIPTED = {
  ASKBASE_MODEL: 'openai-compatible:scripted',
  ASKBASE_BASE_URL: process.env.SCRIPTED_URL,
};

/** Runs `journey` with a Workbench, and stops everything afterwards. */
export async function withWorkbench(env, journey, settings = {}, otherExtensions = []) {
  const data = mkdtempSync(join(HOME, 'code-'));
  mkdirSync(join(data, 'User'));
  writeFileSync(join(data, 'User/settings.json'), JSON.stringify({ ...QUIET, ...settings }));
  const node = join(EDITOR_TOOLS, 'code-server/bin/node');
  const common = [
    join(EDITOR_TOOLS, 'code-server/share/code-server/out/node/entry.js'),
    ...['--user-data-dir', data, '--extensions-dir', join(data, 'extensions')],
    ...['--disable-telemetry', '--disable-update-check'],
  ];
  // The test's own askbase is first on PATH. Without it, only the packaged server can answer.
  const path = PATH.split(delimiter).slice(1).join(delimiter);
  const options = { env: { ...process.env, ...env, PATH: path, EXTENSIONS_GALLERY: '{}' } };
  for (const folder of otherExtensions) {
    cpSync(folder, join(data, 'extensions', basename(folder)), { recursive: true });
  }
  execFileSync(node, [...common, '--install-extension', join(EXTENSION, 'askbase.vsix')], options);

  const flags = '--bind-addr 127.0.0.1:0 --auth none --disable-proxy --disable-workspace-trust';
  const server = spawn(node, [...common, ...flags.split(' ')], { ...options, detached: true });
  let log = '';
  for (const stream of [server.stdout, server.stderr]) stream.on('data', (text) => (log += text));
  let browser, workbench;
  try {
    const [address] = await waitFor('code-server', () => log.match(/http:\/\/127\.0\.0\.1:\d+/));
    browser = await launchChromium();
    const context = await browser.newContext({
      viewport: { width: 1280, height: 800 },
      permissions: ['clipboard-read', 'clipboard-write'],
    });
    workbench = new Workbench(await context.newPage(), data);
    await workbench.page.goto(`${address}/?folder=${process.cwd()}`);
    await workbench.ready();
    await journey(workbench);
  } catch (error) {
    await workbench?.report();
    throw error;
  } finally {
    await browser?.close();
    process.kill(-server.pid, 'SIGKILL');
  }
}

function launchChromium() {
  const candidates = PATH.split(delimiter).map((folder) => join(folder, 'chromium'));
  return chromium.launch({
    executablePath: candidates.find(existsSync),
    timeout: PATIENCE_MS,
    args: [
      '--disable-background-networking',
      '--disable-component-update',
      '--disable-sync',
      '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
    ],
  });
}

class Workbench {
  constructor(page, data) {
    page.setDefaultTimeout(PATIENCE_MS);
    this.page = page;
    /** The folder of the user's settings. */
    this.data = data;
    this.panel = page.frameLocator('iframe.webview').frameLocator('#active-frame');
    this.prompt = this.panel.locator('textarea');
    this.chip = this.panel.locator('.prompt .chip');
    this.lastTurn = this.panel.locator('.turn').last();
    this.quickRows = page.locator('.quick-input-list .monaco-list-row');
    this.statusItem = page.locator('.statusbar-item', { hasText: 'askbase: ' }).last();
    this.editorActions = page.locator('.editor-group-container.active .editor-actions');
    this.editor = page.locator('.editor-group-container.active .editor-instance');
  }

  async ready() {
    await this.statusItem.waitFor();
  }

  async reload() {
    await Promise.all([this.page.waitForEvent('load'), this.run('Developer: Reload Window')]);
    await this.ready();
  }

  async press(...keys) {
    for (const key of keys) await this.page.keyboard.press(key);
  }

  /** Tries a step that a late focus or redraw can undo, until it works. */
  async persist(what, step) {
    await waitFor(what, async () => {
      try {
        await step();
        return true;
      } catch {
        // In the side bar, Escape would stop the answer.
        const open = this.page.locator('.quick-input-widget:visible, .action-widget:visible');
        if ((await open.count()) > 0) await this.press('Escape');
        return false;
      }
    });
  }

  /** Types into the quick input once it shows this message, and presses Enter. */
  async enter(message, text) {
    await this.page.locator('.quick-input-message', { hasText: message }).waitFor();
    await this.page.locator('.quick-input-box input').fill(text);
    await this.press('Enter');
  }

  /**
   * Finds and clicks a row in one step, and by its visible text: the list uses a row's element
   * again for other items, and leaves hidden text of the last one in it.
   */
  async choose(label, { timeout } = {}) {
    const click = (rows, label) => {
      const matches = (text) => label.test?.(text) ?? text.includes(label);
      const row = rows.find(
        (it) => it.checkVisibility() && matches(it.innerText.replace(/\s+/g, ' ')),
      );
      row?.click();
      return row !== undefined;
    };
    await waitFor(label, () => this.quickRows.evaluateAll(click, label), timeout);
  }

  async showQuickInput() {
    await this.page.locator('.command-center-center').click(SOON);
  }

  async quickOpen(text, label) {
    await this.persist(label, async () => {
      await this.showQuickInput();
      await this.page.locator('.quick-input-box input').fill(text, SOON);
      await this.choose(label, SOON);
    });
  }

  async run(command) {
    await this.quickOpen(`>${command}`, command);
  }

  /**
   * Changes a file that VS Code watches, until it has noticed: after a reload it may not be watching
   * yet. The file is never empty meanwhile, since VS Code would act on that. A workspace file that
   * is read as empty has lost its first folder, for which the window reloads.
   */
  async rewrite(file, text, isNoticed) {
    await waitFor(`VS Code to notice ${text}`, async () => {
      writeFileSync(file, text.padEnd(statSync(file).size), { flag: 'r+' });
      await setTimeout(1000);
      return isNoticed();
    });
  }

  async open(path, line = 1, column = 1) {
    const name = path.split('/').at(-1);
    await this.quickOpen(`${path}:${line}:${column}`, name);
    await this.isAt(name, line);
  }

  async isAt(name, line) {
    await this.page.locator('.tab.active', { hasText: name }).waitFor();
    await this.page.locator('.statusbar-item', { hasText: `Ln ${line},` }).waitFor();
  }

  async codeAction(title) {
    const row = this.page.locator('.action-widget .monaco-list-row', { hasText: title }).first();
    await this.persist(title, async () => {
      await this.press('Control+.');
      await row.waitFor(SOON);
    });
    // A layer covers the list until the pointer moves, so Playwright's own click would wait.
    await row.hover({ force: true });
    await row.click({ force: true });
  }

  async toast(text) {
    const toast = this.page.locator('.notification-toast', { hasText: text }).first();
    await toast.waitFor();
    return toast;
  }

  /** A toast goes after some seconds, but its notification is still in the list. */
  async answerToast(text, button) {
    await this.run('Notifications: Show Notifications');
    const item = this.page.locator('.notifications-center .notification-list-item', {
      hasText: text,
    });
    await item.getByRole('button', { name: button }).click();
    // An open list would hold back the next toast.
    await this.run('Notifications: Clear All Notifications');
  }

  clipboard() {
    return this.page.evaluate(() => navigator.clipboard.readText());
  }

  async type(question) {
    await this.prompt.fill(question);
    await this.prompt.press('Enter');
  }

  /** Runs an action whose last effect is to focus the prompt, which must not come in a later step. */
  async untilPromptHasFocus(action) {
    if (await this.prompt.isVisible()) await this.prompt.blur();
    await action();
    const hasFocus = (prompt) => prompt === document.activeElement;
    await waitFor('the prompt to have the focus', () => this.prompt.evaluate(hasFocus));
  }

  async newThread() {
    await this.untilPromptHasFocus(() => this.run('askbase: New Thread'));
    await this.panel.locator('.welcome').waitFor();
  }

  async reopen(label) {
    await this.untilPromptHasFocus(async () => {
      await this.run('askbase: Reopen a Thread');
      await this.page.getByPlaceholder('Search questions').waitFor();
      await this.choose(label);
    });
  }

  async ask(question) {
    await this.newThread();
    await this.type(question);
  }

  /** Waits for text in the newest turn, whether or not its run has ended. */
  async sees(text) {
    await this.lastTurn.filter({ hasText: text }).waitFor();
  }

  async answered(text) {
    await this.panel.locator('.turn:last-child:not(.run)', { hasText: text }).waitFor();
  }

  async click(name) {
    await this.lastTurn.getByRole('button', { name }).click();
  }

  async report() {
    const picture = join(REPOSITORY, 'target/vscode-failure.png');
    await this.page.screenshot({ path: picture });
    const text = await this.panel.locator('body').innerText({ timeout: 2000 }).catch(String);
    console.error(`The window is in ${picture}. The side bar said:\n${text}`);
  }
}
