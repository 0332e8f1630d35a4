// Bundles the extension and its side-bar page into dist/, with the licences of the packages in them.
import { build } from 'esbuild';
import { readFileSync, readdirSync, rmSync, writeFileSync } from 'node:fs';

const common = { bundle: true, minify: true, outdir: 'dist', logLevel: 'warning', metafile: true };

/** A package's name and the text of its licences. */
function notice(folder) {
  const { name, version, license } = JSON.parse(readFileSync(`${folder}/package.json`, 'utf8'));
  const files = readdirSync(folder).filter((file) => /^(licen[cs]e|notice)/i.test(file));
  const texts = files.map((file) => readFileSync(`${folder}/${file}`, 'utf8'));
  return [`======== ${name}, ${version}, ${license}`, ...texts].join('\n\n');
}

rmSync('dist', { recursive: true, force: true });
const bundles = await Promise.all([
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
    // Mermaid, and each of its kinds of diagram, is then loaded only when it is needed.
    format: 'esm',
    splitting: true,
    chunkNames: 'chunks/[name]-[hash]',
    loader: { '.ttf': 'file' },
  }),
]);

const inputs = bundles.flatMap(({ metafile }) => Object.keys(metafile.inputs));
const folders = new Set(
  inputs.flatMap((file) => /.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(file) ?? []),
);
writeFileSync('dist/THIRD-PARTY-NOTICES.txt', [...folders].sort().map(notice).join('\n\n'));
