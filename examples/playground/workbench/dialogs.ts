import { element } from '../page.js';

/** Resolves to the `returnValue` of the dialog, once it has been closed and removed. */
export function showDialog(dialog: HTMLDialogElement): Promise<string> {
  document.body.appendChild(dialog).showModal();
  return new Promise((resolve) => {
    dialog.onclose = () => {
      dialog.remove();
      resolve(dialog.returnValue);
    };
  });
}

export function createDialog(title: string, content: readonly Node[], ...buttons: HTMLElement[]): HTMLDialogElement {
  const footer = element('form', { method: 'dialog' }, ...buttons);
  return element('dialog', { ariaLabel: title }, element('h2', {}, title), ...content, footer);
}

/** A button that closes its dialog, with this `returnValue`. */
export function closingButton(label: string, value = '', className = ''): HTMLButtonElement {
  return element('button', { value, className }, label);
}

/** Asks before something that cannot be undone. The keyboard starts on the safe answer. */
export async function confirmLoss(title: string, text: string, action: string): Promise<boolean> {
  const buttons = [closingButton('Keep my work'), closingButton(action, 'yes', 'danger')];
  const dialog = createDialog(title, [element('p', {}, text)], ...buttons);
  dialog.classList.add('small');
  return (await showDialog(dialog)) === 'yes';
}
