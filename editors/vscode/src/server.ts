// Runs the language server, and sends it commands and settings.
import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { promisify } from 'node:util';
import * as vscode from 'vscode';
import * as lsp from 'vscode-languageclient/node';
import { serveChats } from './chat';
import type { Argument, Command, Method, Params, Result } from './requests';
import { VERSION_SCHEME } from './subject';
import { serverSettings, userText } from './settings';

/** Generous, since a virus scanner may inspect the program on its first run. */
const VERSION_TIMEOUT_MS = 60_000;

/** A client is `Starting` while it restarts its server after a crash. */
const LIVE = [lsp.State.Running, lsp.State.Starting];

/** Whether the server has started, has stopped or crashed, or could not be started. */
export type Life = 'ready' | 'stopped' | Error;

export class Server {
  private client?: lsp.LanguageClient;
  private starting?: Promise<lsp.LanguageClient>;
  private settings: object = {};
  private sendingSettings: Promise<unknown> = Promise.resolve();
  private readonly listeners = new Map<string, lsp.GenericNotificationHandler[]>();
  private readonly log = vscode.window.createOutputChannel('askbase', { log: true });
  private readonly life = new vscode.EventEmitter<Life>();
  readonly onLifeChange = this.life.event;

  /** Each takes over from the language client when a code action runs that command. */
  actions: { [Name in Command]?: (argument: Argument<Name>) => Promise<void> } = {};

  /** Takes over from the language client when a code action jumps to a citation. */
  onShowDocument?: (uri: vscode.Uri, range?: lsp.Range) => Promise<void>;

  constructor(private readonly context: vscode.ExtensionContext) {}

  /** Listens to a notification of every server that starts from now on. */
  on<Name extends Method>(name: Name, listen: (params: Params<Name>) => void) {
    const method = `askbase/${name}`;
    this.listeners.set(method, [...(this.listeners.get(method) ?? []), listen]);
  }

  /** Runs a command, starting the server first if it is not running. */
  async command<Name extends Command>(
    name: Name,
    argument: Argument<Name>,
    token = lsp.CancellationToken.None,
  ): Promise<Result<Name>> {
    const client = await this.start();
    const params = { command: `askbase.${name}`, arguments: [argument] };
    return client.sendRequest<Result<Name>>('workspace/executeCommand', params, token);
  }

  /** Runs a command that the user has not asked for, so it starts no server and reports no failure. */
  async query<Name extends Command>(
    name: Name,
    argument: Argument<Name>,
  ): Promise<Result<Name> | undefined> {
    if (!this.client?.isRunning()) return undefined;
    return this.command(name, argument).catch(() => undefined);
  }

  async start(): Promise<lsp.LanguageClient> {
    if (this.client && !this.starting && LIVE.includes(this.client.state)) return this.client;
    this.starting ??= this.launch().finally(() => (this.starting = undefined));
    return this.starting;
  }

  async stop(): Promise<void> {
    await this.starting?.catch(() => undefined);
    if (this.client?.isRunning()) await this.client.stop();
  }

  /** One at a time, so that slow secret storage cannot let older settings arrive last. */
  async sendSettings(): Promise<void> {
    const send = async () => {
      await this.starting?.catch(() => undefined);
      this.settings = await serverSettings(this.context.secrets);
      if (!this.client?.isRunning()) return;
      const params = { settings: { askbase: this.settings } };
      await this.client.sendNotification(lsp.DidChangeConfigurationNotification.type, params);
    };
    this.sendingSettings = this.sendingSettings.then(send, send);
    await this.sendingSettings;
  }

  /** Each start has a new language client, since one whose start failed cannot be used again. */
  private async launch(): Promise<lsp.LanguageClient> {
    const command = serverCommand(this.context);
    try {
      this.settings = await serverSettings(this.context.secrets);
      // The language client reports a program that cannot run with several obscure messages.
      const options = { ...this.processOptions(), timeout: VERSION_TIMEOUT_MS };
      await promisify(execFile)(command, ['--version'], options);
      this.client = this.createClient(command);
      await this.client.start();
      return this.client;
    } catch (cause) {
      this.log.error(String(cause));
      const remedy = 'Check the askbase.serverPath setting; the askbase output has details.';
      const failure = new Error(`Cannot start ${command}. ${remedy}`, { cause });
      this.life.fire(failure);
      throw failure;
    }
  }

  /** Windows looks for a bare name in the current folder first, so that is not the workspace. */
  private processOptions() {
    return { cwd: this.context.extensionPath };
  }

  private createClient(command: string): lsp.LanguageClient {
    const executable = { command, args: ['lsp'], options: this.processOptions() };
    const client = new lsp.LanguageClient('askbase', 'askbase', executable, {
      documentSelector: [{ scheme: 'file' }, { scheme: VERSION_SCHEME }],
      initializationOptions: () => ({
        panel: true,
        models: true,
        versions: true,
        picker: 'askbase: Choose Model',
        askbase: this.settings,
      }),
      outputChannel: this.log,
      revealOutputChannelOn: lsp.RevealOutputChannelOn.Never,
      middleware: {
        executeCommand: (name, args, next): unknown => {
          const action = this.actions[name.replace('askbase.', '') as Command];
          return action && isAction(args[0]) ? action(args[0] as never) : next(name, args);
        },
        window: {
          showDocument: async ({ uri, selection }) => {
            await this.onShowDocument?.(vscode.Uri.parse(uri), selection);
            return { success: true };
          },
        },
      },
    });
    for (const [method, listeners] of this.listeners) {
      client.onNotification(method, (params) => {
        for (const listen of listeners) void listen(params);
      });
    }
    serveChats(client);
    client.onDidChangeState(({ newState }) => {
      if (newState === lsp.State.Running) this.life.fire('ready');
      if (newState === lsp.State.Stopped) this.life.fire('stopped');
    });
    return client;
  }
}

/** The program that the user has named, else the bundled one, else the one on the PATH. */
export function serverCommand(context: vscode.ExtensionContext): string {
  const name = process.platform === 'win32' ? 'askbase.exe' : 'askbase';
  const bundled = context.asAbsolutePath(`bin/${name}`);
  return userText('serverPath') ?? (existsSync(bundled) ? bundled : name);
}

/** Code actions run in the background. Other callers of a command wait for its result. */
function isAction(argument: unknown): boolean {
  return typeof argument === 'object' && argument !== null && 'background' in argument;
}
