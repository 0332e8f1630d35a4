// Serves the server's requests to the editor's models, which docs/protocol.md describes.
import * as vscode from 'vscode';
import type * as lsp from 'vscode-languageclient/node';
import { findModel } from './editor-models';
import type { ChatId, ChatParams, ChatResult, Message, ModelName } from './shared/protocol';

const JUSTIFICATION = 'askbase sends your question, and the code that bears on it, to this model.';

/** By an error's `code`, or by its `name` where VS Code gives it no code. */
const ERROR_KINDS = new Map([
  ['NoPermissions', 'consent'],
  ['NotFound', 'not_found'],
  ['Blocked', 'rate_limit'],
  ['ChatRateLimited', 'rate_limit'],
  ['ChatQuotaExceeded', 'quota'],
]);

/** A request that is too long gets a plain error, in each provider's own words. */
const TOO_LONG = /exceeds token limit|prompt token count|context (length|window)|is too long/i;

export function serveChats(client: lsp.LanguageClient): void {
  const running = new Map<number, vscode.CancellationTokenSource>();

  client.onRequest('askbase/modelInfo', async ({ model }: ModelName) => {
    const found = await findModel(model);
    return found ? { max_input_tokens: found.maxInputTokens } : null;
  });

  client.onRequest('askbase/chat', async (request: ChatParams): Promise<ChatResult> => {
    const { chat } = request;
    const source = new vscode.CancellationTokenSource();
    running.set(chat, source);
    try {
      const onText = (text: string) => client.sendNotification('askbase/chatText', { chat, text });
      return await reply(request, onText, source.token);
    } catch (error) {
      return failureOf(error);
    } finally {
      running.delete(chat);
      source.dispose();
    }
  });

  client.onNotification('askbase/cancelChat', ({ chat }: ChatId) => {
    running.get(chat)?.cancel();
  });
  client.onDidChangeState(() => {
    running.forEach((source) => {
      source.cancel();
    });
  });
}

async function reply(
  request: ChatParams,
  onText: (text: string) => Promise<void>,
  token: vscode.CancellationToken,
): Promise<ChatResult> {
  const model = await findModel(request.model);
  if (!model) throw vscode.LanguageModelError.NotFound();
  if (token.isCancellationRequested) throw new vscode.CancellationError();

  // The stable API has no system role.
  const system = vscode.LanguageModelChatMessage.User(request.system);
  const messages = [system, ...request.messages.flatMap(convert)];
  const tools = request.tools.map(({ schema, ...tool }) => ({ ...tool, inputSchema: schema }));
  const { stream } = await model.sendRequest(
    messages,
    { tools, justification: JUSTIFICATION },
    token,
  );

  return read(stream, onText, token);
}

async function read(
  stream: AsyncIterable<unknown>,
  onText: (text: string) => Promise<void>,
  token: vscode.CancellationToken,
): Promise<ChatResult> {
  const whole: ChatResult & Required<Pick<ChatResult, 'text' | 'calls'>> = { text: '', calls: [] };
  for await (const part of stream) {
    // Before VS Code 1.127 a provider never hears of a cancel, and streams on.
    if (token.isCancellationRequested) throw new vscode.CancellationError();

    // A model's thinking also has a `value`, so only the class tells it from text.
    if (part instanceof vscode.LanguageModelTextPart) {
      whole.text += part.value;
      await onText(part.value);
    } else if (part instanceof vscode.LanguageModelToolCallPart) {
      whole.calls.push({ id: part.callId, name: part.name, arguments: { ...part.input } });
    } else {
      whole.usage = usageIn(part) ?? whole.usage;
    }
  }
  return whole;
}

function convert(message: Message): vscode.LanguageModelChatMessage[] {
  const text = message.text ? [new vscode.LanguageModelTextPart(message.text)] : [];
  if (message.role === 'assistant') {
    const calls = message.calls.map(
      (call) => new vscode.LanguageModelToolCallPart(call.id, call.name, objectIn(call.arguments)),
    );
    return [vscode.LanguageModelChatMessage.Assistant([...text, ...calls])];
  }

  const results = message.results.map((result) => {
    const flagged = result.is_error ? `Error: ${result.text}` : result.text;
    const content = [new vscode.LanguageModelTextPart(flagged)];
    return new vscode.LanguageModelToolResultPart(result.call_id, content);
  });
  // Copilot wants results in a message of their own.
  const parts = [results, text].filter((content) => content.length > 0);
  return parts.map((content) => vscode.LanguageModelChatMessage.User(content));
}

/** An earlier model in the thread may have written arguments that are no JSON object. */
function objectIn(json: string): object {
  try {
    const value: unknown = JSON.parse(json);
    return value instanceof Object && !Array.isArray(value) ? value : {};
  } catch {
    return {};
  }
}

/** Copilot ends a reply with a data part that holds its token counts, in OpenAI's form. */
function usageIn(part: unknown): ChatResult['usage'] {
  const { mimeType, data } = part as { mimeType?: string; data?: Uint8Array };
  if (mimeType !== 'usage') return undefined;

  const usage: {
    prompt_tokens?: number;
    completion_tokens?: number;
    prompt_tokens_details?: { cached_tokens?: number };
  } = objectIn(new TextDecoder().decode(data));
  return {
    input_tokens: usage.prompt_tokens,
    cached_tokens: usage.prompt_tokens_details?.cached_tokens,
    output_tokens: usage.completion_tokens,
  };
}

function failureOf(thrown: unknown): ChatResult {
  const error = thrown instanceof Error ? thrown : new Error(String(thrown));
  const code = error instanceof vscode.LanguageModelError ? error.code : '';
  const known = ERROR_KINDS.get(code) ?? ERROR_KINDS.get(error.name);
  const kind = known ?? (TOO_LONG.test(error.message) ? 'length' : 'other');
  return { error: { kind, message: error.message } };
}
