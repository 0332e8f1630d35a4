// Offers a user who has chosen no model the first one that the editor has.
import * as vscode from 'vscode';
import { editorModels, idOf } from './editor-models';
import { lm } from './lm';
import type { Panel } from './panel';

/** Keeps the page informed. The editor's models come and go as the user signs in and out. */
export function offerEditorModel(panel: Panel): vscode.Disposable {
  let isPageOpen = false;
  const offer = async () => {
    // Listing the models starts the extensions that have them, so it waits for the page.
    if (!isPageOpen) return;
    const [model] = await editorModels();
    panel.post({
      type: 'offer',
      offer: model && { id: idOf(model), name: model.name, vendor: model.vendor },
    });
  };

  return vscode.Disposable.from(
    lm?.onDidChangeChatModels?.(offer) ?? vscode.Disposable.from(),
    panel.onMessage(({ type }) => {
      if (type !== 'ready') return;
      isPageOpen = true;
      void offer();
    }),
  );
}
