// Shows HTML that the server made safe, with its code blocks coloured.
import highlighter from 'highlight.js/lib/common';
import { element, iconButton, patch } from './dom';
import { send } from './host';
import { fitTable } from './table';

/** Colouring takes time in proportion to length, and a streaming block is coloured often. */
const MAX_COLOURED_CHARS = 20_000;

/** Only the blocks that differ are replaced, so streaming text stays smooth however long it is. */
export function fillProse(parent: Element, html: string): void {
  const template = document.createElement('template');
  template.innerHTML = html;
  patch(
    parent,
    [...template.content.children].map((block) => ({
      source: block.outerHTML,
      build: () => dress(block),
    })),
  );
}

/** `language` is a name or a file extension. */
export function colour(code: Element, language: string): void {
  const text = code.textContent;
  if (highlighter.getLanguage(language) && text.length <= MAX_COLOURED_CHARS) {
    code.innerHTML = highlighter.highlight(text, { language, ignoreIllegals: true }).value;
  }
}

/** The side bar is too narrow to spend on the indentation that all lines share. */
export function unindented(lines: string[]): string {
  const indent = Math.min(...lines.filter((line) => line.trim()).map((line) => line.search(/\S/)));
  return lines.map((line) => line.slice(indent)).join('\n');
}

function dress(block: Element): Element {
  const holder = element('div', '', block);
  for (const code of holder.querySelectorAll('pre > code')) {
    const text = code.textContent;
    code.textContent = unindented(text.split('\n'));
    colour(code, code.className.replace('language-', ''));
    code.after(iconButton('copy', 'Copy', () => send({ type: 'copy', text })));
  }
  for (const table of holder.querySelectorAll('table')) fitTable(table);
  return block;
}
