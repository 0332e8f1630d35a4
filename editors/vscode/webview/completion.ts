// The list of paths and symbols that the word before the prompt's cursor may become.
import type { Completions } from '../src/shared/protocol';
import { element, icon, pathView } from './dom';
import { send } from './host';

/** After `@` or a backtick, the user has asked for a name. */
const REQUESTED = /(?:^|[\s(])[@`][^\s`]+$/;
/** A word with a slash, an inner dot or underscore, or a hump is likely to be one. */
const LIKELY = /(?:\w[/_]|\w\.\w|[a-z][A-Z])[\w./-]*$/;

const NOTHING: Completions & { text?: string } = { word: '', items: [] };

export class Completion {
  readonly view = element('ul', 'completions');
  /** The text that was last sent to be completed. */
  private wanted?: { text: string; isRequested: boolean };
  /** What is on show, and the text that it completes. */
  private offered = NOTHING;
  /** Until an item is selected, Enter asks the question. */
  private selected?: number;

  constructor(private readonly input: HTMLTextAreaElement) {
    this.view.id = 'completions';
    this.view.role = 'listbox';
    input.setAttribute('aria-controls', this.view.id);
    input.ariaAutoComplete = 'list';
    input.addEventListener('input', () => this.suggest());
    input.addEventListener('blur', () => this.close());
    input.addEventListener('selectionchange', () => {
      if (this.wanted?.text !== this.textBeforeCursor()) this.close();
    });
  }

  show(text: string, { word, items }: Completions): void {
    if (text !== this.wanted?.text || text !== this.textBeforeCursor()) return;
    const isWhole = items.length === 1 && items[0]?.text === word;
    this.offered = isWhole ? NOTHING : { text, word, items };
    this.select(this.wanted.isRequested ? 0 : undefined);
  }

  close(): void {
    this.wanted = undefined;
    this.offered = NOTHING;
    this.select(undefined);
  }

  /** Says whether the key was the list's. */
  takes({ key, ctrlKey, shiftKey }: KeyboardEvent): boolean {
    const { selected } = this;
    const { length } = this.offered.items;
    if (key === ' ' && ctrlKey) this.request(true);
    else if (length === 0 || shiftKey) return false;
    else if (key === 'ArrowDown') this.select(((selected ?? -1) + 1) % length);
    else if (key === 'ArrowUp') this.select(((selected ?? 0) + length - 1) % length);
    else if (key === 'Tab' || (key === 'Enter' && selected !== undefined))
      this.accept(selected ?? 0);
    else if (key === 'Escape') this.close();
    else return false;
    return true;
  }

  private suggest(): void {
    const text = this.textBeforeCursor();
    const isRequested = REQUESTED.test(text);
    if (isRequested || LIKELY.test(text)) this.request(isRequested);
    else this.close();
  }

  private request(isRequested: boolean): void {
    const text = this.textBeforeCursor();
    this.wanted = { text, isRequested };
    send({ type: 'complete', text });
  }

  private accept(at: number): void {
    const { text: completed = '', word, items } = this.offered;
    const text = items[at]?.text ?? word;
    // The user may have typed on since the list was made.
    const start = completed.length - word.length;
    this.input.setRangeText(text, start, Math.max(start, this.input.selectionStart), 'end');
    this.input.dispatchEvent(new Event('input'));
    this.close();
    if (text.endsWith('/')) this.request(true);
  }

  private select(selected?: number): void {
    this.selected = selected;
    const rows = this.offered.items.map(({ text, kind, detail }, at) => {
      const mark = icon(
        kind === 'symbol' ? 'symbol-method' : text.endsWith('/') ? 'folder' : 'file',
      );
      const row = element('li', '', mark, pathView(text), pathView(detail));
      row.id = `completion-${at}`;
      row.role = 'option';
      row.ariaSelected = String(at === selected);
      // On `click`, the prompt would have lost the focus already.
      row.addEventListener('mousedown', (press) => {
        press.preventDefault();
        this.accept(at);
      });
      return row;
    });
    this.view.replaceChildren(...rows);

    const row = selected === undefined ? undefined : rows[selected];
    row?.scrollIntoView({ block: 'nearest' });
    this.input.setAttribute('aria-activedescendant', row?.id ?? '');
  }

  private textBeforeCursor(): string {
    return this.input.value.slice(0, this.input.selectionStart);
  }
}
