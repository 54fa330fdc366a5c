import { element } from '../page.js';
import { closingButton, createDialog, showDialog } from './dialogs.js';
import { type Entry, loadHistory } from './saved.js';

const TIME = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'short' });

function drawEntry({ sql, time, outcome }: Entry, position: number): HTMLElement {
  const note = element('small', {}, `${TIME.format(time)} · ${outcome}`);
  return element('button', { value: `${position}` }, element('code', {}, sql.slice(0, 500)), note);
}

/** Resolves to the SQL that was chosen, if any. */
export async function chooseFromHistory(): Promise<string | undefined> {
  const entries = loadHistory();
  const hint = entries.length > 0 ? 'Choose a query to put it in the editor. It is not run.' : 'Nothing has run yet.';
  const list = element('form', { method: 'dialog', className: 'history' }, ...entries.map(drawEntry));
  const chosen = await showDialog(createDialog('History', [element('p', {}, hint), list], closingButton('Close')));
  return chosen ? entries[Number(chosen)].sql : undefined;
}
