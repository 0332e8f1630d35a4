// The pickers of a version to ask at and of a change to explain, and the files of an old version.
import * as vscode from 'vscode';
import { ReadOnlyFiles } from './read-only-files';
import type { Server } from './server';
import type { RevisionChoice } from './shared/protocol';
import { VERSION_SCHEME } from './subject';

type Item = vscode.QuickPickItem & { value: string };

export function serveVersions(server: Server): vscode.Disposable {
  const textOf = async (uri: vscode.Uri) =>
    (await server.command('read', { uri: uri.toString() })).text;
  return new ReadOnlyFiles(VERSION_SCHEME, textOf).register();
}

export async function pickVersion(server: Server): Promise<string | undefined> {
  const { versions } = await server.command('revisions', {});
  return pick(versions, 'Pick a tag or a branch, or type a commit');
}

export async function pickChange(server: Server): Promise<string | undefined> {
  const { changes } = await server.command('revisions', {});
  return pick(changes, 'Pick a change, or type a range such as v1.0..v2.0');
}

/** What the user types is offered too, if nothing on the list holds it. */
function pick(choices: RevisionChoice[], placeholder: string): Promise<string | undefined> {
  const listed = choices.map(({ value, label, detail }) => ({ value, label, description: detail }));
  const picker = vscode.window.createQuickPick<Item>();
  Object.assign(picker, { items: listed, placeholder, matchOnDescription: true });

  picker.onDidChangeValue((text) => {
    const value = text.trim();
    const holdsIt = ({ label, description }: Item) =>
      `${label} ${description ?? ''}`.toLowerCase().includes(value.toLowerCase());
    const typed = { value, label: value, description: 'as typed' };
    picker.items = listed.some(holdsIt) ? listed : [...listed, typed];
  });
  const picked = new Promise<string | undefined>((resolve) => {
    picker.onDidAccept(() => resolve(picker.selectedItems[0]?.value));
    picker.onDidHide(() => resolve(undefined));
  });
  picker.show();
  return picked.finally(() => {
    picker.dispose();
  });
}
