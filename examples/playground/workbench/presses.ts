/** Makes a double click on any button, or Enter held down on one, count as one press. */
export function ignoreRepeatedPresses(): void {
  const stopIf = (isRepeat: boolean, event: Event): void => {
    if (!isRepeat || !(event.target as Element).closest('button')) return;
    event.preventDefault();
    event.stopPropagation();
  };
  document.addEventListener('click', (event) => stopIf(event.detail > 1, event), { capture: true });
  document.addEventListener('keydown', (event) => stopIf(event.repeat && event.key === 'Enter', event), {
    capture: true,
  });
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
    event.preventDefault();
    event.stopPropagation();
    if (!event.repeat) run();
  };
  document.addEventListener('keydown', onKey, { capture: true });
}
