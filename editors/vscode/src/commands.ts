// What each command, and each request of the side-bar page, does.
import * as vscode from 'vscode';
import { chooseModel } from './choose-model';
import { enlarge } from './diagram';
import type { Parts } from './parts';
import type { FromPage } from './shared/messages';
import type { Answer, Preset } from './shared/protocol';
import { problemsOf, selectionOf, terminalSelection } from './subject';
import { pickThread } from './threads';
import { pickChange, pickVersion } from './versions';

const COPIED_MESSAGE_MS = 5000;

/** The commands of package.json, without their `askbase.` prefix. */
export function commands(parts: Parts): Record<string, () => unknown> {
  const { server, conversation, panel, attachment, asking, citations, notes, proposals } = parts;
  const preset = (preset: Preset) => () => asking.preset({ preset }, selectionOf(activeEditor()));
  return {
    prompt: async () => {
      attachment.attachEditor();
      await panel.focusPrompt();
    },
    explain: preset('explain'),
    why: preset('why'),
    usage: preset('usage'),
    askProblem: () => asking.preset({ preset: 'problem' }, problemsOf(activeEditor())),
    askAtVersion: async () => {
      const revision = await pickVersion(server);
      if (revision === undefined) return;
      conversation.show();
      attachment.atVersion(revision);
      await panel.focusPrompt();
    },
    explainChange: async () => {
      const diff = await pickChange(server);
      if (diff === undefined) return;
      conversation.setTour(undefined);
      await asking.preset({ diff });
    },
    askTerminal: async () => {
      attachment.attach(await terminalSelection());
      panel.post({ type: 'draft', text: 'What causes this?' });
      await panel.focusPrompt();
    },
    stop: () => asking.stop(),
    newThread: async () => {
      conversation.show();
      attachment.atVersion(undefined);
      await panel.focusPrompt();
    },
    reopenThread: async () => {
      const thread = await pickThread(server, conversation);
      if (thread === undefined) return;
      conversation.show(thread, (await server.command('thread', { thread })).answers);
      await panel.focusPrompt();
    },
    nextCitation: () => citations.step(1),
    previousCitation: () => citations.step(-1),
    copyThread: async () => {
      const { markdown } = await server.command('export', { thread: lastAnswer(parts).thread });
      await copy(markdown, 'the thread as Markdown');
    },
    saveAsNote: () => saveNote(parts, lastAnswer(parts).index),
    saveThreadAsNote: () => saveNote(parts, lastAnswer(parts).index, true),
    walkNote: () => notes.pick(),
    updateCitations: () => notes.updateCitations(),
    refreshSteps: () => notes.refresh(),
    acceptProposal: () => proposals.accept(),
    rejectProposal: () => proposals.reject(),
    chooseModel: () => chooseModel(server, parts.secrets),
    restart: async () => {
      await server.stop();
      await server.start();
    },
  };
}

export async function serve(parts: Parts, message: FromPage): Promise<unknown> {
  const { server, panel, attachment, asking, citations, notes, proposals } = parts;
  switch (message.type) {
    case 'ask':
      return asking.submit(message.text);
    case 'reply':
      return asking.reply(message.text);
    case 'retry':
      return asking.retry();
    case 'detach':
      attachment.remove();
      return;
    case 'complete': {
      const { text } = message;
      const completions = await server.query('complete', { text });
      if (completions) panel.post({ type: 'completions', text, completions });
      return;
    }
    case 'openFolder':
      return vscode.commands.executeCommand('vscode.openFolder');
    case 'warm':
      // A server that cannot start says so in the page already.
      return server.command('warm', {}).catch(() => undefined);
    case 'command':
      return vscode.commands.executeCommand(`askbase.${message.name}`);
    case 'useModel':
      return useModel(parts, message.offer, message.asksAgain);
    case 'copy':
      return copy(message.text, 'the text');
    case 'open':
      return citations.open(message.id);
    case 'walk':
      return notes.walk(message.path);
    case 'editNote':
      return notes.edit();
    case 'enlarge':
      enlarge(message.drawing);
      return;
    case 'preview': {
      const place = await server.query('open', message.id);
      if (place) panel.post({ type: 'preview', id: message.id, place });
      return;
    }
    case 'review':
    case 'accept':
    case 'reject':
      return proposals[message.type](message.id);
    case 'saveNote':
      return saveNote(parts, message.answer);
  }
}

/** A model that is chosen already needs no second choice for a question to be asked again. */
async function useModel(parts: Parts, offer: string | undefined, asksAgain: boolean) {
  const { server, panel, asking, secrets } = parts;
  const hasModel = async () => (await server.command('status', {})).model !== null;
  if (!(await hasModel())) await chooseModel(server, secrets, offer);

  if (!asksAgain) await panel.focusPrompt();
  else if (await hasModel()) await asking.retry();
}

function lastAnswer({ conversation }: Parts): Answer {
  const answer = conversation.answers.at(-1);
  if (!answer) throw new Error('There is no answer yet.');
  return answer;
}

async function copy(text: string, what: string): Promise<void> {
  await vscode.env.clipboard.writeText(text);
  vscode.window.setStatusBarMessage(`$(check) Copied ${what}`, COPIED_MESSAGE_MS);
}

async function saveNote(parts: Parts, answer: number, whole_thread = false): Promise<void> {
  const { thread } = lastAnswer(parts);
  const note = await parts.server.command('saveNote', { thread, answer, whole_thread });
  await parts.proposals.show(note);
}

function activeEditor(): vscode.TextEditor {
  const editor = vscode.window.activeTextEditor;
  if (!editor) throw new Error('Open a file first.');
  return editor;
}
