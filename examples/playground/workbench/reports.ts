import { byId, element } from '../page.js';
import type { Loaded } from './load-files.js';

/** Says what became of each file, until it is dismissed or other files come. */
export function reportFiles(all: readonly Loaded[]): void {
  const lines = all.map(({ file, text, error }) =>
    element('li', { className: error ? 'problem' : '' }, element('b', {}, file.name), ` ${text}`),
  );
  const dismiss = element('button', {}, 'Dismiss');
  dismiss.onclick = () => {
    reportFiles([]);
    byId('run').focus();
  };
  byId('files').replaceChildren(...(lines.length > 0 ? [element('ul', { tabIndex: 0 }, ...lines), dismiss] : []));
}

/** Says that a script stopped after it had written, and offers a way to go on. Without a text it clears that. */
export function reportWrites(text?: string, skipWhatRan?: () => void): void {
  const skip = element('button', { onclick: skipWhatRan }, 'Comment out what has run');
  byId('warning').replaceChildren(...(text ? [element('p', {}, text), ...(skipWhatRan ? [skip] : [])] : []));
}
