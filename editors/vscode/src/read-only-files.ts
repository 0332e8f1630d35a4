// Shows text from the server as files that cannot be changed. Unlike the documents of a content
// provider, these come back after a reload of the window.
import * as vscode from 'vscode';

export class ReadOnlyFiles implements vscode.FileSystemProvider {
  private readonly changed = new vscode.EventEmitter<vscode.FileChangeEvent[]>();
  readonly onDidChangeFile = this.changed.event;
  private mtime = Date.now();

  constructor(
    private readonly scheme: string,
    private readonly textOf: (uri: vscode.Uri) => Promise<string>,
  ) {}

  register(): vscode.Disposable {
    const options = { isReadonly: true, isCaseSensitive: true };
    return vscode.workspace.registerFileSystemProvider(this.scheme, this, options);
  }

  /** Has VS Code drop what it holds of these files. */
  reload(uris: vscode.Uri[]): void {
    this.mtime = Date.now();
    this.changed.fire(uris.map((uri) => ({ type: vscode.FileChangeType.Changed, uri })));
  }

  async readFile(uri: vscode.Uri): Promise<Uint8Array> {
    return new TextEncoder().encode(await this.textOf(uri));
  }

  stat(): vscode.FileStat {
    return { type: vscode.FileType.File, ctime: 0, mtime: this.mtime, size: 0 };
  }

  watch = () => vscode.Disposable.from();
  readDirectory = () => [];
  createDirectory = refuse;
  writeFile = refuse;
  delete = refuse;
  rename = refuse;
}

function refuse(uri: vscode.Uri): never {
  throw vscode.FileSystemError.NoPermissions(uri);
}
