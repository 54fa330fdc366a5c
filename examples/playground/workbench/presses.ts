const DOUBLE_TAP_MILLISECONDS = 500;

function stop(event: Event): void {
  event.preventDefault();
  event.stopPropagation();
}

function buttonOf({ target }: Event): Element | null {
  return (target as Element).closest('button:not([data-repeats])');
}

/** Makes a double click or tap on a button, or Enter held down on one, count as one press, unless it has `data-repeats`. */
export function ignoreRepeatedPresses(): void {
  let isTouch = false;
  let last: { button: Element; time: number } | undefined;
  const onClick = (event: MouseEvent): void => {
    const button = buttonOf(event);
    if (!button) return;
    // Not every browser counts taps in `detail`.
    const isSecondTap = isTouch && last?.button === button && event.timeStamp - last.time < DOUBLE_TAP_MILLISECONDS;
    last = { button, time: event.timeStamp };
    if (event.detail > 1 || isSecondTap) stop(event);
  };
  const onKey = (event: KeyboardEvent): void => {
    if (event.repeat && event.key === 'Enter' && buttonOf(event)) stop(event);
  };
  document.addEventListener('pointerdown', ({ pointerType }) => {
    isTouch = pointerType === 'touch';
  });
  document.addEventListener('click', onClick, { capture: true });
  document.addEventListener('keydown', onKey, { capture: true });
}

export interface Shortcuts {
  run(): void;
  cancel(): void;
  /** Whether Escape has something else to close. */
  hasPopup(): boolean;
}

/** The keys are caught on the way down: before the editor adds a line for one, or closes its list for the other. */
export function addShortcuts({ run, cancel, hasPopup }: Shortcuts): void {
  const onKey = (event: KeyboardEvent): void => {
    if (event.isComposing || document.querySelector('dialog[open]')) return;
    if (event.key === 'Escape' && !event.repeat && !hasPopup()) cancel();
    if (event.key !== 'Enter' || !(event.ctrlKey || event.metaKey)) return;
    stop(event);
    if (!event.repeat) run();
  };
  document.addEventListener('keydown', onKey, { capture: true });
}
