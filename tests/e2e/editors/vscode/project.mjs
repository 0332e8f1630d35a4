// Changes the project as another program would.
import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';

export function git(...words) {
  execFileSync('git', ['-c', 'user.name=Test', '-c', 'user.email=t@example.org', ...words]);
}

export function commit(message) {
  git('add', '.');
  git('commit', '-m', message);
}

export function change(path, old, text) {
  writeFileSync(path, readFileSync(path, 'utf8').replace(old, text));
}
