// The box in which a question is written.
import type { Chip, Status } from '../src/shared/messages';
import { Completion } from './completion';
import { button, element, icon, iconButton, patch } from './dom';
import { command, host, send } from './host';
import { alertView, chipView } from './turn';

export class Prompt {
  private running = false;

  private readonly trouble = element('div', '');
  private readonly chip = element('div', '');
  private readonly input = element('textarea', '');
  private readonly model = button('model', command('chooseModel'));
  private readonly submit = iconButton('send', 'Ask (Enter)', () => this.ask());
  private readonly stop = iconButton('stop-circle', 'Stop (Escape)', command('stop'));

  readonly completion = new Completion(this.input);
  readonly view = element(
    'section',
    'prompt',
    this.trouble,
    element(
      'div',
      'box',
      this.completion.view,
      this.chip,
      this.input,
      element('div', 'tools', this.model, this.submit, this.stop),
    ),
  );

  constructor() {
    this.model.title = 'Choose a model';
    this.input.rows = 1;
    this.input.ariaLabel = 'Question. Enter asks; Shift+Enter starts a new line.';
    this.input.addEventListener('focus', () => send({ type: 'warm' }));
    this.input.addEventListener('input', () => this.edited());
    this.input.addEventListener('keydown', (key) => {
      if (key.isComposing) return;
      if (this.completion.takes(key)) {
        key.preventDefault();
        key.stopPropagation();
      } else if (key.key === 'Enter' && !key.shiftKey) {
        key.preventDefault();
        this.ask();
      }
    });
    this.offer(host.getState() ?? '');
  }

  focus(): void {
    this.input.focus();
  }

  /** Fills the box, unless the user has typed in it. */
  offer(text: string): void {
    if (this.input.value.trim() === '') {
      this.input.value = text;
      this.input.select();
    }
    this.edited();
  }

  /** Empties the box of a question that was put back in it, and has now been asked again. */
  withdraw(question: string): void {
    if (this.input.value !== question) return;
    this.input.value = '';
    this.edited();
  }

  showState(running: boolean, placeholder: string): void {
    if (!running && document.activeElement === this.stop) this.focus();
    this.running = this.submit.hidden = running;
    this.stop.hidden = !running;
    this.input.placeholder = placeholder;
  }

  showChip(chip?: Chip): void {
    const remove = iconButton('close', 'Leave this out', () => {
      send({ type: 'detach' });
      this.focus();
    });
    const source = JSON.stringify(chip);
    patch(this.chip, chip ? [{ source, build: () => chipView(chip, remove) }] : []);
  }

  showStatus({ model, error }: Status): void {
    this.model.replaceChildren(
      element('span', '', model ?? 'No model: local answers'),
      icon('chevron-down'),
    );
    this.trouble.replaceChildren(...(error ? [alertView(error)] : []));
  }

  private ask(): void {
    const text = this.input.value.trim();
    if (text === '' || this.running) return;
    send({ type: 'ask', text });
    this.input.value = '';
    this.completion.close();
    this.edited();
    this.focus();
  }

  private edited(): void {
    host.setState(this.input.value);
    this.submit.disabled = this.input.value.trim() === '';
    this.input.style.height = '0';
    this.input.style.height = `${this.input.scrollHeight}px`;
  }
}
