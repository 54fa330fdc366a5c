import type { CallOptions } from 'morseldb';
import { byId, duration } from '../page.js';

const cancelButton = byId<HTMLButtonElement>('cancel');
const progress = byId<HTMLProgressElement>('progress');
let current: AbortController | undefined;

export function setStatus(text: string): void {
  byId('status').textContent = text;
}

export function cancel(): void {
  current?.abort();
}

function showBusy(isBusy: boolean): void {
  if (!isBusy && document.activeElement === cancelButton) byId('run').focus();
  cancelButton.disabled = progress.hidden = !isBusy;
  progress.removeAttribute('value');
  byId('clock').textContent = '';
  document.body.dataset.busy = `${isBusy}`;
}

/** Runs the page's one piece of work, with a clock, a progress bar and Cancel. It stops the one before. */
export async function perform(work: (options: CallOptions) => Promise<void>): Promise<void> {
  cancel();
  const controller = new AbortController();
  current = controller;
  const start = performance.now();
  const clock = setInterval(() => byId('clock').replaceChildren(duration(performance.now() - start)), 100);
  byId('error').hidden = true;
  showBusy(true);
  try {
    await work({
      signal: controller.signal,
      onProgress({ bytesRead, totalBytes }): void {
        if (totalBytes && bytesRead < totalBytes) progress.value = bytesRead / totalBytes;
        else progress.removeAttribute('value');
      },
    });
  } catch (error) {
    if (current !== controller) return;
    setStatus(controller.signal.aborted ? 'Cancelled' : 'Failed');
    Object.assign(byId('error'), { hidden: controller.signal.aborted, textContent: (error as Error).message });
  } finally {
    clearInterval(clock);
    if (current === controller) showBusy(false);
  }
}
