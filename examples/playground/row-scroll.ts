/** Browsers cap an element's height. A longer table is squeezed into this many pixels of scrolling. */
const MAX_PIXELS = 8_000_000;
/** So many pixels at each end are not squeezed, so that the scroll bar and the rows reach an end together. */
const EDGE_PIXELS = 100_000;
const REST_MILLISECONDS = 150;

/** Takes a position on one length to the other. The edges keep their size, and the middle stretches. */
function rescale(position: number, from: number, to: number): number {
  if (from === to || position <= EDGE_PIXELS) return position;
  if (position >= from - EDGE_PIXELS) return to - (from - position);
  return EDGE_PIXELS + ((position - EDGE_PIXELS) * (to - 2 * EDGE_PIXELS)) / (from - 2 * EDGE_PIXELS);
}

/**
 * The browser's own scrolling, over any number of rows. In small moves, as of a wheel, a finger or a click on the track,
 * the viewport's height is one page of rows, so none is passed over. Only a leap, as of the thumb, is scaled up.
 */
export class RowScroll {
  /** How far the rows have scrolled, and how far they can, in pixels that are not squeezed. */
  private offset = 0;
  private length = 0;
  private rowPixels = 1;
  private knownTop = 0;
  private resting?: number;

  constructor(
    private readonly viewport: HTMLElement,
    private readonly content: HTMLElement,
    onScroll: () => void,
  ) {
    viewport.addEventListener('scroll', () => {
      this.follow();
      onScroll();
    });
  }

  get firstRow(): number {
    return Math.round(this.offset / this.rowPixels);
  }

  set firstRow(row: number) {
    this.offset = Math.max(0, Math.min(row * this.rowPixels, this.length));
    this.placeThumb();
  }

  private get range(): number {
    return Math.min(this.length, MAX_PIXELS);
  }

  resize(rowCount: number, pageRows: number): void {
    const { firstRow } = this;
    this.rowPixels = Math.max(1, this.viewport.clientHeight / pageRows);
    this.length = Math.max(0, rowCount - pageRows) * this.rowPixels;
    this.content.style.height = `calc(100% + ${this.range}px)`;
    this.firstRow = firstRow;
  }

  private follow(): void {
    const { scrollTop, clientHeight } = this.viewport;
    const moved = scrollTop - this.knownTop;
    if (moved === 0) return;
    this.knownTop = scrollTop;
    const isLeap = Math.abs(moved) > MAX_PIXELS / clientHeight / 2 || scrollTop < 1 || scrollTop > this.range - 1;
    const offset = isLeap ? rescale(scrollTop, this.range, this.length) : this.offset + moved;
    this.offset = Math.max(0, Math.min(offset, this.length));
    // To move the thumb any sooner would stop the browser's animation.
    clearTimeout(this.resting);
    if (this.length > this.range) this.resting = window.setTimeout(() => this.placeThumb(), REST_MILLISECONDS);
  }

  private placeThumb(): void {
    const top = rescale(this.offset, this.length, this.range);
    if (Math.abs(top - this.viewport.scrollTop) >= 1) this.viewport.scrollTop = top;
    this.knownTop = this.viewport.scrollTop;
  }
}
