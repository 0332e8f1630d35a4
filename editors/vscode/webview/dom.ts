// Builds elements. A string given as a child is always text, never markup.

type Child = Node | string | false | null | undefined;

export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  className: string,
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children.filter((child) => child !== false && child != null));
  return made;
}

/** One of VS Code's own icons. */
export function icon(name: string): HTMLElement {
  const spin = name === 'loading' ? ' codicon-modifier-spin' : '';
  const made = element('span', `codicon codicon-${name}${spin}`);
  made.ariaHidden = 'true';
  return made;
}

/** A path that loses its start, not its file name and line, when there is no room. */
export function pathView(path: string): HTMLElement {
  return element('span', 'path', element('bdi', '', path));
}

export function button(className: string, onClick: () => void, ...children: Child[]) {
  const made = element('button', className, ...children);
  made.addEventListener('click', ({ detail: clicks }) => {
    // The second half of a double click may even land on a button that the first brought up.
    if (clicks < 2) onClick();
  });
  return made;
}

export function iconButton(name: string, label: string, onClick: () => void) {
  const made = button('icon', onClick, icon(name));
  made.title = made.ariaLabel = label;
  return made;
}

export function count(amount: number, noun: string): string {
  return `${amount} ${noun}${amount === 1 ? '' : 's'}`;
}

export function foldView(className: string, summary: string, rows: HTMLElement[]) {
  const head = element('summary', '', icon('chevron-right'), summary);
  return element('details', className, head, ...rows);
}

const sources = new WeakMap<Node, string>();

/**
 * Gives `parent` one child for each item, rebuilding only those whose source has changed. What is
 * left alone keeps its focus and selection, and is not laid out again.
 */
export function patch(parent: Element, items: { source: string; build: () => Element }[]): void {
  items.forEach(({ source, build }, at) => {
    const old = parent.children[at];
    if (old && sources.get(old) === source) return;
    const made = build();
    sources.set(made, source);
    if (old) old.replaceWith(made);
    else parent.append(made);
  });
  while (parent.children.length > items.length) parent.lastElementChild?.remove();
}
