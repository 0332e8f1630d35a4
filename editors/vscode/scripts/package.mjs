// Packs the built extension as a VSIX, with the server inside. With no options it writes askbase.vsix
// for this platform, around a fresh release build or the program that ASKBASE_BIN names.
import { createVSIX } from '@vscode/vsce';
import { execFileSync } from 'node:child_process';
import { chmodSync, copyFileSync, mkdirSync, rmSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';

const extension = join(import.meta.dirname, '..');
const bin = join(extension, 'bin');

const { values: options } = parseArgs({
  options: {
    server: { type: 'string' },
    notices: { type: 'string' },
    platform: { type: 'string', default: `${process.platform}-${process.arch}` },
    out: { type: 'string', default: join(extension, 'askbase.vsix') },
  },
});

/** The lines of JSON that cargo prints. */
function cargo(...args) {
  const output = execFileSync('cargo', args, {
    cwd: extension,
    encoding: 'utf8',
    stdio: ['ignore', 'pipe', 'inherit'],
    maxBuffer: Infinity,
  });
  const lines = output.trim().split('\n');
  return lines.map((line) => JSON.parse(line));
}

function buildServer() {
  const messages = cargo(
    'build',
    '--release',
    '--locked',
    '--message-format=json-render-diagnostics',
  );
  return messages.map((message) => message.executable).findLast(Boolean);
}

const server = join(bin, options.platform.startsWith('win32') ? 'askbase.exe' : 'askbase');
rmSync(bin, { recursive: true, force: true });
mkdirSync(bin);
copyFileSync(options.server ?? process.env.ASKBASE_BIN ?? buildServer(), server);
chmodSync(server, 0o755);
if (options.notices) copyFileSync(options.notices, join(bin, 'THIRD-PARTY-NOTICES.txt'));

// Cargo.toml is the one place that has the version.
const [{ packages }] = cargo('metadata', '--no-deps', '--format-version=1');
await createVSIX({
  cwd: extension,
  packagePath: resolve(options.out),
  target: options.platform,
  version: packages[0].version,
  updatePackageJson: false,
  dependencies: false,
  allowMissingRepository: true,
  skipLicense: true,
});
