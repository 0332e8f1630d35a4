// Works out what a question is about: a selection, a problem or terminal output.
import * as vscode from 'vscode';
import type { Question } from './requests';
import { spanLabel } from './shared/messages';

/** Of a file or a commit from history, whose text the server gives. */
export const VERSION_SCHEME = 'askbase-version';

export interface Subject {
  /** What the prompt shows of it. */
  label: string;
  /** The document that it is in. */
  document?: vscode.TextDocument;
  argument: Question;
  /** What to look up in the file's own language server. */
  symbol?: vscode.Location;
}

export function hasFolder(): boolean {
  return (vscode.workspace.workspaceFolders ?? []).length > 0;
}

/** The editor's selection or, with none, its cursor's line. Text that is in no file is quoted. */
export function selectionOf(
  { document, selection }: vscode.TextEditor,
  range: vscode.Range = selection,
): Subject {
  const { start, end } = range;
  const path = document.uri.path.split('/').at(-1) ?? '';
  const label = spanLabel({ path, start_line: start.line + 1, end_line: lastLine(range) });
  const { scheme, authority } = document.uri;
  if (scheme === VERSION_SCHEME && authority !== 'commit') {
    const argument = { uri: document.uri.toString(), range: { start, end } };
    return { label: `${label} at ${authority}`, document, argument };
  }
  if (scheme !== 'file') {
    const excerpt = range.isEmpty ? document.lineAt(start).text : document.getText(range);
    return { label, document, argument: { excerpt } };
  }
  return {
    label,
    document,
    argument: { uri: document.uri.toString(), range: { start, end } },
    symbol: range.isSingleLine ? new vscode.Location(document.uri, start) : undefined,
  };
}

/** A range's last line, from 1. One that ends at the start of a line does not hold that line. */
export function lastLine({ end }: { end: { line: number; character: number } }): number {
  return end.line + (end.character > 0 ? 1 : 0);
}

/** The problems on the selected lines. */
export function problemsOf(editor: vscode.TextEditor): Subject {
  const { start, end } = editor.selection;
  const problems = vscode.languages
    .getDiagnostics(editor.document.uri)
    .filter(({ range }) => range.start.line <= end.line && range.end.line >= start.line);
  if (problems.length === 0) throw new Error('There is no problem on this line.');

  const range = problems.map(({ range }) => range).reduce((all, one) => all.union(one));
  const subject = selectionOf(editor, range);
  const quoted = problems.map(({ severity, message, source }) => {
    const kind = vscode.DiagnosticSeverity[severity].toLowerCase();
    return source ? `${kind}: ${message} (${source})` : `${kind}: ${message}`;
  });
  const excerpt = [...quoted, subject.argument.excerpt ?? ''].join('\n').trimEnd();
  return { ...subject, argument: { ...subject.argument, excerpt } };
}

/** VS Code gives an extension the terminal's selection only by way of the clipboard. */
export async function terminalSelection(): Promise<Subject> {
  const { clipboard } = vscode.env;
  const held = await clipboard.readText();
  let excerpt: string;
  try {
    // Emptied first, or with nothing selected the clipboard's own text would be sent.
    await clipboard.writeText('');
    await vscode.commands.executeCommand('workbench.action.terminal.copySelection');
    excerpt = await clipboard.readText();
  } finally {
    await clipboard.writeText(held);
  }
  if (excerpt.trim() === '') throw new Error('Select some text in the terminal first.');
  return { label: 'Terminal selection', argument: { excerpt } };
}
