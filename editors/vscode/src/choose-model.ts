// The "Choose Model" flow: a provider, a model, an address and a key, which are tried and then saved.
import * as vscode from 'vscode';
import { editorModels, idOf, PREFIX } from './editor-models';
import type { Server } from './server';
import { currentEndpoint, saveEndpoint, secretName, settingsWith, type Endpoint } from './settings';
import type { Provider } from './shared/protocol';

const TITLE = 'Choose a model';
const EDIT = 'Edit';
const KEEP = 'Use It Anyway';

/** `key` is a new one, which is not stored yet. */
type Choice = Endpoint & { key?: string };

/** Either all that there is to save, or a provider about which there is more to ask. */
interface Picked {
  choice?: Choice;
  provider?: Provider;
}

/** `offer` is the id of an editor's model that the user has picked already. */
export async function chooseModel(
  server: Server,
  secrets: vscode.SecretStorage,
  offer?: string,
): Promise<void> {
  const picked: Picked | undefined =
    offer === undefined ? await pick(server) : { choice: { model: PREFIX + offer } };
  const provider = picked?.provider;
  let choice = provider ? await askDetails(provider, currentEndpoint(), secrets) : picked?.choice;

  while (choice) {
    const error = await tryOut(server, choice, secrets);
    if (error === undefined) return;
    if (error === null) {
      await save(server, choice, secrets);
      const news = choice.model ? `${choice.model} is ready.` : 'Answers are now local.';
      return void vscode.window.showInformationMessage(news);
    }

    const next = await vscode.window.showWarningMessage(
      `${choice.model ?? 'This choice'} did not work, so nothing has changed.`,
      { modal: true, detail: error },
      ...(provider ? [EDIT, KEEP] : [KEEP]),
    );
    if (next === KEEP) return save(server, choice, secrets);
    choice = provider && next === EDIT ? await askDetails(provider, choice, secrets) : undefined;
  }
}

async function pick(server: Server): Promise<Picked | undefined> {
  const [own, { providers }] = await Promise.all([editorModels(), server.command('providers', {})]);
  const items: (vscode.QuickPickItem & Picked)[] = [
    ...own.map((model) => ({
      label: model.name,
      description: `${model.vendor}, through VS Code: needs no key`,
      choice: { model: PREFIX + idOf(model) },
    })),
    { label: '', kind: vscode.QuickPickItemKind.Separator },
    ...providers.map((provider) => ({
      label: provider.title,
      description: provider.example,
      provider,
    })),
    { label: 'No model', description: 'Local answers: nothing leaves this machine', choice: {} },
  ];
  return vscode.window.showQuickPick(items, { title: TITLE });
}

/** Offers what `earlier` holds, if that is of this provider. Returns nothing if the user backs out. */
async function askDetails(
  provider: Provider,
  earlier: Choice,
  secrets: vscode.SecretStorage,
): Promise<Choice | undefined> {
  const prefix = `${provider.name}:`;
  const offered = earlier.model?.startsWith(prefix) ? earlier : {};

  const id = await input({
    prompt: "The model's id",
    value: offered.model?.slice(prefix.length) ?? provider.example,
    validateInput: (text) => (text.trim() ? undefined : 'An id is needed.'),
  });
  if (id === undefined) return undefined;
  const model = prefix + id;
  if (provider.base_url === null && provider.usual_base_url === null) return { model };

  const address = await askAddress(provider, offered.baseUrl);
  if (address === undefined) return undefined;
  const endpoint = { model, baseUrl: address || undefined };

  // A key is only ever for the address that it was given for.
  const typed = offered.baseUrl === endpoint.baseUrl ? offered.key : undefined;
  const known = typed ?? (await secrets.get(secretName(endpoint)));
  const key = await askKey(known !== undefined, provider.needs_key && !address);
  return key === undefined ? undefined : { ...endpoint, key: key || typed };
}

function askAddress({ base_url, usual_base_url }: Provider, earlier?: string) {
  const isValid = (text: string) =>
    text ? /^https?:\/\//i.test(text) && URL.canParse(text) : usual_base_url !== null;
  return input({
    prompt: "The server's address, or a gateway's",
    value: earlier ?? base_url ?? '',
    placeHolder: usual_base_url ? `Leave empty for ${usual_base_url}` : undefined,
    validateInput: (text) =>
      isValid(text.trim()) ? undefined : 'Give an address that starts with http:// or https://.',
  });
}

function askKey(isKnown: boolean, isNeeded: boolean) {
  const isRequired = isNeeded && !isKnown;
  const ifEmpty = isKnown ? 'to keep the last one' : 'if it needs none, or has one already';
  return input({
    prompt: "The API key, which goes into VS Code's secret storage",
    placeHolder: isRequired ? undefined : `Leave empty ${ifEmpty}`,
    validateInput: (text) => (isRequired && !text.trim() ? 'A key is needed.' : undefined),
    password: true,
  });
}

async function input(options: vscode.InputBoxOptions): Promise<string | undefined> {
  const text = await vscode.window.showInputBox({ title: TITLE, ignoreFocusOut: true, ...options });
  return text?.trim();
}

/** Says what is wrong with a choice: null if nothing is, and nothing if the user stops the trial. */
async function tryOut(
  server: Server,
  choice: Choice,
  secrets: vscode.SecretStorage,
): Promise<string | null | undefined> {
  const settings = await settingsWith(choice, secrets, choice.key);
  const { model, error } = await server.command('status', { settings });
  if (error === null && model !== (choice.model ?? null)) {
    const places = "askbase's config.toml, or the variable ASKBASE_MODEL that VS Code started with";
    return `${model ?? 'Another model'} is set in ${places}. Remove it there.`;
  }

  const location = vscode.ProgressLocation.Notification;
  return vscode.window.withProgress(
    { location, title: 'Trying the model…', cancellable: true },
    (_, token) =>
      new Promise<string | null | undefined>((resolve, reject) => {
        // A cancel ends the trial at once, whatever the server replies and whenever.
        token.onCancellationRequested(() => resolve(undefined));
        const trial = server.command('status', { settings, probe: true }, token);
        trial.then(({ error }) => resolve(error), reject);
      }),
  );
}

async function save(server: Server, choice: Choice, secrets: vscode.SecretStorage): Promise<void> {
  if (choice.key) await secrets.store(secretName(choice), choice.key);
  await saveEndpoint(choice);
  await server.sendSettings();
}
