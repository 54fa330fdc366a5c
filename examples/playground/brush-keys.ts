/** As much of Mosaic's `intervalX` interactor as is used here. */
export interface Brush {
  readonly value?: readonly (number | Date)[];
  readonly scale: { readonly range: readonly number[]; apply(value: number | Date): number };
  publish(pixels: number[] | null): void;
  activate(): void;
}

const STEPS_ACROSS = 24;

/** Mosaic's brushes answer only to a pointer. Arrow keys move this one, with Shift they resize it, and Escape clears it. */
export function addBrushKeys(target: HTMLElement, brush: Brush): void {
  target.tabIndex = 0;
  target.onfocus = () => brush.activate();
  target.onkeydown = (event) => {
    if (event.key === 'Escape') brush.publish(null);
    if (event.key !== 'ArrowLeft' && event.key !== 'ArrowRight') return;
    event.preventDefault();
    const [left, right] = brush.scale.range;
    const step = Math.round((right - left) / STEPS_ACROSS);
    if (!brush.value) return brush.publish([left, left + 4 * step]);
    const [start, end] = brush.value.map((value) => Math.round(brush.scale.apply(value)));
    const wanted = event.key === 'ArrowLeft' ? -step : step;
    const shift = Math.max(event.shiftKey ? start + 1 - end : left - start, Math.min(wanted, right - end));
    brush.publish([event.shiftKey ? start : start + shift, end + shift]);
  };
}
