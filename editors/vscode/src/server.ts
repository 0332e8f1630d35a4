// Runs the language server, and gives its commands and notifications their types.
import { existsSync } from 'node:fs';
import * as vscode from 'vscode';
import * as lsp from 'vscode-languageclient/node';
import { serverSettings, userText } from './settings';
import type * as protocol from './shared/protocol';

export interface Question {
  question: string;
  thread?: string;
  reply_to?: number;
  uri?: string;
  range?: lsp.Range;
  excerpt?: string;
  intent?: 'explain' | 'usage' | 'history';
  definitions?: lsp.Location[];
  references?: lsp.Location[];
}

type None = Record<string, never>;

/** Each command's argument and result. */
interface Commands {
  ask: [Question & { background: true }, unknown];
  cancel: [None, unknown];
  warm: [None, unknown];
  render: [{ text: string }, { html: string }];
  status: [{ probe?: boolean }, protocol.Status];
  providers: [None, { providers: protocol.Provider[] }];
  threads: [None, { threads: { id: string; question: string }[] }];
  thread: [{ thread: string }, protocol.Thread];
  deleteThread: [{ thread: string }, unknown];
  open: [protocol.CitationId, protocol.Place];
  review: [protocol.ProposalId, protocol.Review];
  apply: [protocol.ProposalId, unknown];
  reject: [protocol.ProposalId & { comment?: string }, unknown];
  saveNote: [{ thread: string; answer: number }, protocol.Review];
}

interface Notifications {
  event: { run: string; event: protocol.RunEvent };
  show: ({ type: 'thread' } & protocol.Thread) | ({ type: 'review' } & protocol.Review);
  changed: { thread: string };
  status: protocol.Status;
}

export class Server {
  private readonly client: lsp.LanguageClient;
  private readonly ready = new vscode.EventEmitter<boolean>();
  private settings: object = {};
  private starting?: Promise<void>;

  /** Fires with `true` when the server has started, and `false` when it has stopped or crashed. */
  readonly onReadyChange = this.ready.event;

  /** Takes over from the language client when a code action asks a question. */
  onAskAction?: (question: Question) => Promise<void>;

  /** Takes over from the language client when a code action jumps to a citation. */
  onShowDocument?: (uri: vscode.Uri, range?: lsp.Range) => Promise<void>;

  constructor(private readonly context: vscode.ExtensionContext) {
    const program = () => this.program();
    const executable = {
      get command() {
        return program();
      },
      args: ['lsp'],
      // Windows looks for a bare name in the current folder first, so that is not the workspace.
      options: { cwd: context.extensionPath },
    };
    this.client = new lsp.LanguageClient('askbase', 'askbase', executable, {
      documentSelector: [{ scheme: 'file' }],
      initializationOptions: () => ({ panel: true, askbase: this.settings }),
      revealOutputChannelOn: lsp.RevealOutputChannelOn.Never,
      middleware: {
        executeCommand: (name, args, next): unknown =>
          name === 'askbase.ask' && isAction(args[0]) && this.onAskAction
            ? this.onAskAction(args[0])
            : next(name, args),
        window: {
          showDocument: async ({ uri, selection }) => {
            await this.onShowDocument?.(vscode.Uri.parse(uri), selection);
            return { success: true };
          },
        },
      },
    });
    this.client.onDidChangeState(({ newState }) => {
      if (newState !== lsp.State.Starting) this.ready.fire(newState === lsp.State.Running);
    });
  }

  on<Name extends keyof Notifications>(name: Name, listen: (params: Notifications[Name]) => void) {
    this.client.onNotification(`askbase/${name}`, listen);
  }

  /** Runs a command, starting the server first if it is not running. */
  async command<Name extends keyof Commands>(
    name: Name,
    argument: Commands[Name][0],
  ): Promise<Commands[Name][1]> {
    await this.start();
    const params = { command: `askbase.${name}`, arguments: [argument] };
    return this.client.sendRequest<Commands[Name][1]>('workspace/executeCommand', params);
  }

  async start(): Promise<void> {
    if (this.client.isRunning()) return;
    this.starting ??= this.launch().finally(() => (this.starting = undefined));
    await this.starting;
  }

  async stop(): Promise<void> {
    if (this.client.isRunning()) await this.client.stop();
  }

  async sendSettings(): Promise<void> {
    this.settings = await serverSettings(this.context.secrets);
    if (this.client.isRunning()) {
      const params = { settings: { askbase: this.settings } };
      await this.client.sendNotification(lsp.DidChangeConfigurationNotification.type, params);
    }
  }

  private async launch(): Promise<void> {
    const program = this.program();
    if (/[\\/]/.test(program) && !existsSync(program)) {
      throw new Error(`There is no server at ${program}. Correct the askbase.serverPath setting.`);
    }
    this.settings = await serverSettings(this.context.secrets);
    await this.client.start();
  }

  private program(): string {
    const name = process.platform === 'win32' ? 'askbase.exe' : 'askbase';
    const bundled = this.context.asAbsolutePath(`bin/${name}`);
    return userText('serverPath') ?? (existsSync(bundled) ? bundled : name);
  }
}

/** Code actions ask in the background. Other callers of `askbase.ask` wait for the answer. */
function isAction(argument: unknown): argument is Question {
  return typeof argument === 'object' && argument !== null && 'background' in argument;
}
