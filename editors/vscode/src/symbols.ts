// Asks a file's own language server where a symbol is defined and used.
import { setTimeout } from 'node:timers/promises';
import * as vscode from 'vscode';
import type { Question } from './requests';

/** A question waits no longer than this. A server that is still indexing may take minutes. */
const DEADLINE_MS = 800;

type Found = vscode.Location | vscode.LocationLink;

/** Whatever arrives in time. */
export async function lookUp(
  symbol: vscode.Location,
): Promise<Pick<Question, 'definitions' | 'references'>> {
  const deadline = setTimeout<Found[]>(DEADLINE_MS, []);
  const ask = async (command: string) => {
    const reply = vscode.commands.executeCommand<Found[]>(command, symbol.uri, symbol.range.start);
    const found = await Promise.race([reply, deadline]).catch(() => []);
    return found.map((place) => {
      const [uri, { start, end }] =
        'targetUri' in place ? [place.targetUri, place.targetRange] : [place.uri, place.range];
      return { uri: uri.toString(), range: { start, end } };
    });
  };
  const [definitions, references] = await Promise.all([
    ask('vscode.executeDefinitionProvider'),
    ask('vscode.executeReferenceProvider'),
  ]);
  return { definitions, references };
}
