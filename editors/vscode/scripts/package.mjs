// Packs askbase.vsix for this platform, with the server inside.
// The server is a fresh release build, or the program that ASKBASE_BIN names.
import { createVSIX } from '@vscode/vsce';
import { execFileSync } from 'node:child_process';
import { copyFileSync, mkdirSync, rmSync } from 'node:fs';

function buildServer() {
  const messages = execFileSync(
    'cargo',
    ['build', '--release', '--locked', '--message-format=json-render-diagnostics'],
    { encoding: 'utf8', stdio: ['ignore', 'pipe', 'inherit'], maxBuffer: Infinity },
  );
  const artifacts = messages.trim().split('\n');
  return artifacts.map((line) => JSON.parse(line).executable).findLast(Boolean);
}

const server = process.env.ASKBASE_BIN ?? buildServer();
rmSync('bin', { recursive: true, force: true });
mkdirSync('bin');
copyFileSync(server, process.platform === 'win32' ? 'bin/askbase.exe' : 'bin/askbase');

await createVSIX({
  packagePath: 'askbase.vsix',
  target: `${process.platform}-${process.arch}`,
  dependencies: false,
  allowMissingRepository: true,
  skipLicense: true,
});
