// One session, since starting VS Code is slow. Each part leaves what the next needs.
import { mkdirSync, writeFileSync } from 'node:fs';
import { badInput } from './bad-input.mjs';
import { citations } from './citations.mjs';
import { conversation } from './conversation.mjs';
import { firstRun } from './first-run.mjs';
import { prompt } from './prompt.mjs';
import { mending, reading } from './reading.mjs';
import { review } from './review.mjs';
import { subjects } from './subjects.mjs';
import { withWorkbench } from './workbench.mjs';

const { SCRIPTED_URL } = process.env;

// A cloned repository's settings. The first run shows that they choose nothing.
mkdirSync('.vscode');
writeFileSync(
  '.vscode/settings.json',
  JSON.stringify({
    'askbase.model': 'openai-compatible:from-the-workspace',
    'askbase.baseUrl': SCRIPTED_URL,
    'askbase.serverPath': './from-the-workspace',
  }),
);

await withWorkbench({ ASKBASE_WEB: 'true', ASKBASE_SEARXNG_URL: SCRIPTED_URL }, async (code) => {
  for (const part of [
    firstRun,
    conversation,
    reading,
    mending,
    prompt,
    subjects,
    review,
    citations,
    badInput,
  ]) {
    const start = Date.now();
    await part(code);
    console.log(`${part.name}: ${Date.now() - start} ms`);
  }
});
