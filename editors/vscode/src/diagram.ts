// Shows a diagram in an editor's tab, where it has more room than in the side bar.
import * as vscode from 'vscode';

/** `drawing` is SVG. As in the side bar, it is only ever the source of an image. */
export function enlarge(drawing: string): void {
  const title = "The model's diagram, unchecked";
  const tab = vscode.window.createWebviewPanel('askbase.diagram', title, vscode.ViewColumn.Active);
  const policy = "default-src 'none'; img-src data:; style-src 'unsafe-inline'";
  tab.webview.html = `<!doctype html>
    <meta http-equiv="Content-Security-Policy" content="${policy}">
    <img alt="${title}" src="data:image/svg+xml,${encodeURIComponent(drawing)}"
      style="width: 100%; height: 96vh; margin-top: 2vh; object-fit: contain">`;
}
