// Stands in for Copilot: an extension that gives VS Code a scripted model, and logs its requests.
const { appendFileSync, existsSync } = require('node:fs');
const { env } = require('node:process');
const vscode = require('vscode');

const MODEL = {
  id: 'small',
  name: 'Acme Small',
  family: 'acme',
  version: '1',
  maxInputTokens: 50_000,
  maxOutputTokens: 4000,
  capabilities: { toolCalling: true },
};

const met = new Set();
const isFirst = (cue, text) => text.includes(cue) && !met.has(cue) && met.add(cue);

async function respond(_model, messages, { tools }, progress) {
  appendFileSync(env.PROVIDER_LOG, `${tools.map(({ name }) => name).join(' ')}\n`);
  const say = (text) => progress.report(new vscode.LanguageModelTextPart(text));
  const [newest] = messages.at(-1).content;

  if (existsSync(env.SIGNED_OUT)) return;
  if (newest.value === 'Call the ping tool.') {
    progress.report(new vscode.LanguageModelToolCallPart('c0', 'ping', {}));
  } else if (newest instanceof vscode.LanguageModelToolResultPart) {
    const line = newest.content[0].value.match(/REQUEST_TIMEOUT_SECONDS = \d+/)[0];
    say('Acme says that it is ');
    say(`\`${line}\`, in src/config.py:5.`);
    const usage = { prompt_tokens: 900, completion_tokens: 20 };
    progress.report(vscode.LanguageModelDataPart.json(usage, 'usage'));
  } else if (isFirst('Spend the quota', newest.value)) {
    throw Object.assign(new Error('No credits left'), { name: 'ChatQuotaExceeded' });
  } else if (newest.value.includes('Deny consent')) {
    throw vscode.LanguageModelError.NoPermissions('Denied');
  } else if (isFirst('Overflow once', newest.value)) {
    throw new Error('Message exceeds token limit.');
  } else if (newest.value.includes('Never finish')) {
    say('Acme is still writing ');
    await new Promise(() => undefined);
  } else {
    const input = { path: 'src/config.py' };
    progress.report(new vscode.LanguageModelToolCallPart('c1', 'read_file', input));
  }
}

function provide(vendor, model, provideLanguageModelChatResponse) {
  vscode.lm.registerLanguageModelChatProvider(vendor, {
    provideLanguageModelChatInformation: () => [model],
    provideLanguageModelChatResponse,
    provideTokenCount: () => 1,
  });
}

exports.activate = () => {
  for (const vendor of ['claude-code', 'agent-host-copilotcli']) {
    provide(vendor, { ...MODEL, name: 'Silent' }, async () => undefined);
  }
  provide('acme', MODEL, respond);
};
