// The editor's settings and stored keys, in the form that the server takes.
import * as vscode from 'vscode';
import manifest from '../package.json';

export interface Endpoint {
  model?: string;
  baseUrl?: string;
}

const SECTION = 'askbase';
const CREDENTIALS = ['apiKeyEnv', 'apiKeyCommand', 'apiKeyHeader', 'headers'];

/** A setting's value, if the user has set one. A workspace's value never counts. */
export function userSetting(name: string): unknown {
  return vscode.workspace.getConfiguration(SECTION).inspect(name)?.globalValue;
}

export function userText(name: string): string | undefined {
  const value = userSetting(name);
  return typeof value === 'string' && value !== '' ? value : undefined;
}

export function currentEndpoint(): Endpoint {
  return { model: userText('model'), baseUrl: userText('baseUrl') };
}

/** A key is filed under its provider and address, so that it is never sent to another. */
export function secretName({ model, baseUrl }: Endpoint): string {
  return `key ${model?.split(':')[0] ?? ''} ${baseUrl ?? ''}`;
}

/** Only what the user has set, so that their `config.toml` still decides the rest. */
export function serverSettings(secrets: vscode.SecretStorage): Promise<object> {
  return settingsWith(currentEndpoint(), secrets);
}

/** What `serverSettings` would be once this endpoint, and perhaps a new key for it, were saved. */
export async function settingsWith(
  endpoint: Endpoint,
  secrets: vscode.SecretStorage,
  key?: string,
): Promise<Record<string, unknown>> {
  const dropped = ['serverPath', ...(isOtherServer(endpoint) ? CREDENTIALS : [])];
  const names = Object.keys(manifest.contributes.configuration.properties)
    .map((name) => name.slice(SECTION.length + 1))
    .filter((name) => !dropped.includes(name));
  const settings = Object.fromEntries(names.map((name) => [snakeCase(name), userSetting(name)]));

  const hasOtherKey = Boolean(settings.api_key_env) || Boolean(settings.api_key_command);
  const usesStoredKey = endpoint.model !== undefined && !hasOtherKey;
  const api_key = usesStoredKey ? (key ?? (await secrets.get(secretName(endpoint)))) : null;
  return { ...settings, model: endpoint.model, base_url: endpoint.baseUrl, api_key };
}

export async function saveEndpoint({ model, baseUrl }: Endpoint): Promise<void> {
  const update = (name: string, value?: string) =>
    vscode.workspace.getConfiguration(SECTION).update(name, value, true);
  // No model is in force while the address changes, and the last provider's key is left behind.
  if (isOtherServer({ model, baseUrl })) {
    await update('model');
    for (const name of CREDENTIALS) await update(name);
    await update('baseUrl', baseUrl);
  }
  await update('model', model);
}

function isOtherServer(endpoint: Endpoint): boolean {
  return secretName(endpoint) !== secretName(currentEndpoint());
}

function snakeCase(name: string): string {
  return name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
}
