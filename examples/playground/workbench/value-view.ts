import { element } from '../page.js';
import { closingButton, createDialog, showDialog } from './dialogs.js';
import type { Value } from './result.js';
import { drawTree, parseJson } from './value-tree.js';

/** A browser takes seconds to lay out much more. */
const MAX_CHARACTERS = 200_000;

export function copyButton(text: string): HTMLButtonElement {
  const button = element('button', { type: 'button', ariaLive: 'polite' }, 'Copy');
  button.onclick = async () => {
    try {
      await navigator.clipboard.writeText(text);
      button.textContent = 'Copied';
    } catch {
      button.textContent = 'Not allowed: select the text to copy it';
    }
  };
  return button;
}

export function drawText(text: string): HTMLElement {
  const rest = text.length - MAX_CHARACTERS;
  const note =
    rest > 0 ? [element('i', {}, `\n… and ${rest.toLocaleString('en')} more characters. Copy takes them all.`)] : [];
  const properties = { className: 'value', role: 'region', ariaLabel: 'Value', tabIndex: 0 };
  return element('pre', properties, text.slice(0, MAX_CHARACTERS), ...note);
}

export async function showValue({ column, text, content }: Value, row: number): Promise<void> {
  const tree = drawTree(column.type === 'JSON' && text !== null ? parseJson(text) : content);
  const parts = [element('p', { className: 'detail' }, column.type), ...(tree ? [tree] : []), drawText(text ?? 'NULL')];
  const title = `${column.name}, row ${(row + 1).toLocaleString('en')}`;
  await showDialog(createDialog(title, parts, copyButton(text ?? 'NULL'), closingButton('Close')));
}
