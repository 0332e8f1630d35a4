// Bundles the extension and its side-bar page into dist/.
import { build } from 'esbuild';

const common = { bundle: true, minify: true, outdir: 'dist', logLevel: 'warning' };

await Promise.all([
  build({
    ...common,
    entryPoints: { extension: 'src/extension.ts' },
    platform: 'node',
    external: ['vscode'],
  }),
  build({
    ...common,
    entryPoints: [
      { in: 'webview/main.ts', out: 'panel' },
      { in: 'webview/styles/panel.css', out: 'panel' },
    ],
    loader: { '.ttf': 'file' },
  }),
]);
