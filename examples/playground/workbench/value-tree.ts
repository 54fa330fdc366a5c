import { counted, element } from '../page.js';

type Part = readonly [key: string, content: unknown];

/** A long list is drawn so many parts at a time. */
const BATCH = 100;

function leafText(content: unknown): string {
  if (!(content instanceof Uint8Array)) return String(content ?? 'NULL');
  return Array.from(content, (byte) => `\\x${byte.toString(16).toUpperCase().padStart(2, '0')}`).join('');
}

/** Lists count from 1, as in SQL. */
function partsOf(content: unknown): Part[] | undefined {
  if (typeof content !== 'object' || content === null || content instanceof Uint8Array) return undefined;
  if (Array.isArray(content)) return content.map((part, at) => [`${at + 1}`, part]);
  if (!(content instanceof Map)) return Object.entries(content);
  const entries = [...content];
  const hasNestedKeys = entries.some(([key]) => partsOf(key));
  return entries.map(([key, value], at) => (hasNestedKeys ? [`${at + 1}`, { key, value }] : [leafText(key), value]));
}

function drawPart([key, content]: Part): HTMLElement {
  const parts = partsOf(content);
  const name = element('b', {}, key);
  if (!parts)
    return element(
      'li',
      {},
      name,
      ' ',
      element('span', { className: content === null ? 'null' : '' }, leafText(content)),
    );
  const size = element('small', {}, counted(parts.length, Array.isArray(content) ? 'element' : 'field'));
  const details = element('details', {}, element('summary', {}, name, ' ', size));
  details.addEventListener('toggle', () => details.append(drawParts(parts)), { once: true });
  return element('li', {}, details);
}

function drawParts(parts: readonly Part[]): HTMLElement {
  const list = element('ul', {});
  const more = element('button', { type: 'button' });
  const drawBatch = (): void => {
    const start = list.childElementCount;
    list.append(...parts.slice(start, start + BATCH).map(drawPart));
    more.hidden = list.childElementCount === parts.length;
    more.textContent = `Show more of ${parts.length.toLocaleString('en')}`;
  };
  more.toggleAttribute('data-repeats');
  more.onclick = drawBatch;
  drawBatch();
  return element('div', { className: 'tree' }, list, more);
}

/** A number keeps its digits where the browser gives its source. JSON with a bare `NaN` stays text. */
export function parseJson(text: string): unknown {
  const keepDigits = (_: string, value: unknown, context?: { source?: string }): unknown =>
    typeof value === 'number' ? (context?.source ?? value) : value;
  try {
    return JSON.parse(text, keepDigits);
  } catch {
    return text;
  }
}

/** A tree whose branches open, or nothing for a flat or empty value. */
export function drawTree(content: unknown): HTMLElement | undefined {
  const parts = partsOf(content);
  return parts?.length ? drawParts(parts) : undefined;
}
