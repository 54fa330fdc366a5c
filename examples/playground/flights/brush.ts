import { element } from '../page.js';
import { type Axis, rangeText } from './axes.js';
import { barAt, edgesOf, moved, type Range, rangeBetween, resized } from './range.js';

/** A press that moves less than this is a click. */
const CLICK_PIXELS = 3;
/** A press this near to an end of the range takes hold of that end. */
const GRIP_PIXELS = 4;

interface Press {
  readonly x: number;
  readonly rangeAt: (place: number) => Range;
  isDrag: boolean;
}

/** Chooses a range of an axis by pointer or by keyboard. It lies over a chart, and outlasts the chart's drawings. */
export class Brush {
  range?: Range;
  private press?: Press;
  private readonly band = element('div', { className: 'band' });
  private readonly text = element('span', {});
  readonly overlay = element('div', { className: 'brush', role: 'slider', tabIndex: 0 }, this.band);
  /** It shows the range, and clears it. */
  readonly chip = element('button', { type: 'button', className: 'chip' }, this.text);

  constructor(
    private readonly axis: Axis,
    private readonly onChange: () => void,
  ) {
    const { overlay } = this;
    Object.assign(overlay, { ariaLabel: axis.name, ariaValueMin: `${axis.min}`, ariaValueMax: `${axis.max}` });
    overlay.setAttribute('aria-describedby', 'help');
    overlay.onpointerdown = (event) => this.startPress(event);
    overlay.onpointermove = (event) => this.followPointer(event);
    overlay.onclick = (event) => this.followClick(event);
    overlay.onkeydown = (event) => this.followKey(event);
    this.chip.onclick = () => {
      this.choose(undefined);
      overlay.focus();
    };
    this.show(undefined);
  }

  /** Shows a range without telling anyone. */
  show(range: Range | undefined): void {
    const { axis, band, chip, overlay } = this;
    this.range = range;
    band.hidden = chip.hidden = !range;
    this.text.textContent = range ? rangeText(axis, range) : '';
    chip.ariaLabel = `${axis.name}: clear ${this.text.textContent}`;
    overlay.ariaValueText = this.text.textContent || 'All';
    overlay.ariaValueNow = `${range?.[0] ?? axis.min}`;
    if (!range) return;
    const percent = (values: number): string => `${(100 * values) / (axis.max + 1 - axis.min)}%`;
    band.style.left = percent(range[0] - axis.min);
    band.style.width = percent(range[1] + 1 - range[0]);
  }

  private choose(range: Range | undefined): void {
    if (this.isChosen(range)) return;
    this.show(range);
    this.onChange();
  }

  private isChosen(range: Range | undefined): boolean {
    return range?.[0] === this.range?.[0] && range?.[1] === this.range?.[1];
  }

  private placeOf(x: number): number {
    const { left, width } = this.overlay.getBoundingClientRect();
    const [start, end] = edgesOf([this.axis.min, this.axis.max]);
    return start + ((x - left) / width) * (end - start);
  }

  /** A drag from an end of the range resizes it, one from within moves it, and any other starts a new one. */
  private dragFrom(x: number): Press['rangeAt'] {
    const { axis, range } = this;
    const start = this.placeOf(x);
    const { left, right } = this.band.getBoundingClientRect();
    if (!range || x < left - GRIP_PIXELS || x > right + GRIP_PIXELS) return (place) => rangeBetween(axis, start, place);
    if (x > left + GRIP_PIXELS && x < right - GRIP_PIXELS) return (place) => moved(axis, range, place - start);
    const fixedEnd = x > (left + right) / 2 ? range[0] : range[1];
    return (place) => rangeBetween(axis, fixedEnd, place);
  }

  private startPress({ button, clientX, pointerId }: PointerEvent): void {
    if (button !== 0) return;
    this.overlay.setPointerCapture(pointerId);
    this.press = { x: clientX, rangeAt: this.dragFrom(clientX), isDrag: false };
  }

  private followPointer({ clientX, pointerId }: PointerEvent): void {
    const { press } = this;
    if (!press || !this.overlay.hasPointerCapture(pointerId)) return;
    press.isDrag ||= Math.abs(clientX - press.x) >= CLICK_PIXELS;
    if (press.isDrag) this.choose(press.rangeAt(this.placeOf(clientX)));
  }

  /** A click chooses a bar, or lets go of it. The second half of a double click would undo the first. */
  private followClick({ detail }: MouseEvent): void {
    if (!this.press || this.press.isDrag || detail > 1) return;
    const bar = barAt(this.axis, this.placeOf(this.press.x));
    this.choose(this.isChosen(bar) ? undefined : bar);
  }

  private followKey(event: KeyboardEvent): void {
    const { axis, range } = this;
    if (event.key === 'Escape') this.choose(undefined);
    const distances: Partial<Record<string, number>> = {
      ArrowLeft: -axis.bar,
      ArrowRight: axis.bar,
      ArrowDown: -axis.step,
      ArrowUp: axis.step,
      Home: axis.min - axis.max,
      End: axis.max - axis.min,
    };
    const distance = distances[event.key];
    if (distance === undefined || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    if (range) this.choose((event.shiftKey ? resized : moved)(axis, range, distance));
    else this.choose(barAt(axis, event.key === 'End' ? axis.max : axis.min));
  }
}
