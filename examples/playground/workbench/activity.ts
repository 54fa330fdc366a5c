import { type CallOptions, MorselError } from 'morseldb';
import { byId, duration, messageOf } from '../page.js';

export const CANNOT_WRITE =
  'This tab cannot write, because another tab has the database open. Close that one, and this one takes over.';

const cancelButton = byId<HTMLButtonElement>('cancel');
const progress = byId<HTMLProgressElement>('progress');
let controller = new AbortController();
let queue = Promise.resolve();
let unfinished = 0;

export function setStatus(text: string): void {
  byId('status').textContent = text;
}

export function explain(error: unknown): string {
  // Only the copy that a second tab gets is read-only.
  if (error instanceof MorselError && error.code === 'DENIED' && error.message.includes('read-only'))
    return CANNOT_WRITE;
  return messageOf(error);
}

/** Below 1,000 px the page is one long column, and what a button brings about may be far from it. */
export function revealOutput(): void {
  byId('query').scrollIntoView({ block: 'nearest' });
}

export function showError(error: unknown): void {
  Object.assign(byId('error'), { hidden: false, textContent: explain(error) });
  revealOutput();
}

/** Stops the work that is running, and all that waits. */
export function cancel(): void {
  controller.abort();
  controller = new AbortController();
}

function showBusy(isBusy: boolean): void {
  if (!isBusy && document.activeElement === cancelButton) byId('run').focus();
  cancelButton.disabled = progress.hidden = !isBusy;
  document.body.dataset.busy = `${isBusy}`;
}

async function run(work: (options: CallOptions) => Promise<void>, signal: AbortSignal): Promise<void> {
  const start = performance.now();
  const clock = setInterval(() => byId('clock').replaceChildren(duration(performance.now() - start)), 100);
  byId('error').hidden = true;
  try {
    await work({
      signal,
      onProgress({ bytesRead, totalBytes }): void {
        if (totalBytes && bytesRead < totalBytes) progress.value = bytesRead / totalBytes;
        else progress.removeAttribute('value');
      },
    });
  } catch (error) {
    const isCancelled = signal.aborted && error === signal.reason;
    setStatus(isCancelled ? 'Cancelled' : 'Failed');
    if (!isCancelled) showError(error);
  } finally {
    clearInterval(clock);
    byId('clock').replaceChildren();
    progress.removeAttribute('value');
    showBusy(--unfinished > 0);
  }
}

/** Runs work with a clock, a progress bar and Cancel, after the work before it. A failure is shown, and not thrown. */
export function perform(work: (options: CallOptions) => Promise<void>): Promise<void> {
  const { signal } = controller;
  showBusy(++unfinished > 0);
  queue = queue.then(() => run(work, signal));
  return queue;
}
