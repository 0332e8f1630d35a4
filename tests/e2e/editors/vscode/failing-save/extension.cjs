// Once `fail-to-save` is in the home folder, a file that is about to be saved becomes a folder.
const { existsSync, mkdirSync, rmSync } = require('node:fs');
const { env } = require('node:process');
const vscode = require('vscode');

exports.activate = () =>
  vscode.workspace.onWillSaveTextDocument(({ document }) => {
    if (!existsSync(`${env.HOME}/fail-to-save`)) return;
    rmSync(document.fileName);
    mkdirSync(document.fileName);
  });
