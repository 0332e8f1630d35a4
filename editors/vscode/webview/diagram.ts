// Draws a model's Mermaid block. Invariant: the drawing reaches the page only as the source of an
// `<img>`, where the browser runs no script, follows no link and fetches nothing.
import { button, element } from './dom';
import { send } from './host';

/** A drawing shrinks this far to fit, and then scrolls. */
const MIN_SCALE = 0.75;
/** The margins and padding of the page around a drawing. */
const GUTTER_PX = 48;

/** Puts a drawing in place of the block's code, which stays as it is if Mermaid refuses it. */
export async function drawDiagram(code: Element): Promise<void> {
  const text = code.textContent;
  const drawn = await Promise.all([draw(text, 'light'), draw(text, 'dark')]).catch(() => []);
  if (drawn.length === 0) return;

  const images = drawn.map(({ image }) => image);
  const enlarge = () => {
    const shown = drawn.find(({ image }) => image.checkVisibility());
    if (shown) send({ type: 'enlarge', drawing: shown.drawing });
  };
  const open = button('link', enlarge, 'Open large');
  const caption = element('figcaption', 'dim', "The model's diagram, unchecked. ", open);
  code.replaceWith(element('figure', 'diagram', caption, element('div', '', ...images)));
}

/** The page's theme decides which of the two is seen. */
async function draw(text: string, theme: 'light' | 'dark') {
  // The library is a bundle of its own, which is fetched here.
  const { render } = await import('mermaid');
  const { svg, width } = await render('diagram', text, {
    config: { theme: theme === 'dark' ? 'dark' : 'neutral', flowchart: { minNodeWidth: 0 } },
    availableWidth: window.innerWidth - GUTTER_PX,
  });

  // An image at a `data:` address needs no fetching, so it would show.
  const drawing = svg.replace(/<image\b[^>]*>/g, '');

  const image = element('img', theme);
  image.src = `data:image/svg+xml,${encodeURIComponent(drawing)}`;
  image.alt = text;
  image.style.width = `clamp(${width * MIN_SCALE}px, 100%, ${width}px)`;
  await image.decode();
  return { image, drawing };
}
