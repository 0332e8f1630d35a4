// The page's line to the extension.
import type { FromPage } from '../src/shared/messages';

/** Its state is the unsent question, which outlives a reload of the window. */
export const host = acquireVsCodeApi<string>();

export function send(message: FromPage): void {
  host.postMessage(message);
}

/** What a button does that stands for one of the extension's commands. */
export function command(name: Extract<FromPage, { type: 'command' }>['name']): () => void {
  return () => send({ type: 'command', name });
}
