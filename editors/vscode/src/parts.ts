// The extension's parts, each given the others that it needs.
import * as vscode from 'vscode';
import { Asking } from './asking';
import { Attachment } from './attachment';
import { Citations } from './citations';
import { Conversation } from './conversation';
import { Notes } from './notes';
import { Panel } from './panel';
import { Proposals } from './proposals';
import { Server } from './server';

export type Parts = ReturnType<typeof createParts>;

export function createParts(context: vscode.ExtensionContext) {
  const server = new Server(context);
  const conversation = new Conversation(server, context.workspaceState);
  const panel = new Panel(vscode.Uri.joinPath(context.extensionUri, 'dist'), server, conversation);
  const attachment = new Attachment(server, panel, conversation);
  return {
    server,
    conversation,
    panel,
    attachment,
    asking: new Asking(server, conversation, panel, attachment),
    citations: new Citations(server, conversation, panel),
    notes: new Notes(server, conversation, panel),
    proposals: new Proposals(server),
    secrets: context.secrets,
  };
}
