import type { Table, Vector } from 'apache-arrow';
import { cellText, isNumeric, typeName } from './cells.js';
import { element } from './page.js';

// As in playground.css.
const ROW_PIXELS = 28;
const HEAD_PIXELS = 44;
/** Browsers cap an element's height. Beyond this, a pixel of scrolling moves further than a pixel of rows. */
const MAX_SCROLL_PIXELS = 8_000_000;
/** A cell shows no more than this, and its tooltip no more than ten times as much. */
const MAX_CHARACTERS = 44;

function widthOf(text: string): number {
  return 26 + 9 * Math.min(MAX_CHARACTERS, text.length);
}

function cellOf(column: Vector, row: number): HTMLElement {
  const text = cellText(column, row).slice(0, 10 * MAX_CHARACTERS);
  const className = `${isNumeric(column.type) ? 'number' : ''} ${column.isValid(row) ? '' : 'null'}`;
  return element('td', { className, title: text }, text);
}

/** Shows a table of any length. Only the rows in view are in the document. */
export class Grid {
  private columns: Vector[] = [];
  private widths: number[] = [];
  private rowCount = 0;
  private firstRow = 0;
  private readonly body = element('tbody', {});
  private readonly scrolled = element('div', {});

  constructor(private readonly viewport: HTMLElement) {
    viewport.tabIndex = 0;
    viewport.append(this.scrolled);
    viewport.addEventListener('scroll', () => this.followScroll());
    viewport.addEventListener('keydown', (event) => this.followKey(event));
    new ResizeObserver(() => this.draw()).observe(viewport);
  }

  private get pageRows(): number {
    return Math.max(1, Math.floor((this.viewport.clientHeight - HEAD_PIXELS) / ROW_PIXELS));
  }

  private get lastFirstRow(): number {
    return Math.max(0, this.rowCount - this.pageRows);
  }

  private get pixelsPerRow(): number {
    return Math.min(ROW_PIXELS, MAX_SCROLL_PIXELS / this.lastFirstRow);
  }

  show(table?: Table): void {
    const fields = table?.schema.fields ?? [];
    this.columns = fields.map((_, position) => table?.getChildAt(position) as Vector);
    this.rowCount = table?.numRows ?? 0;
    this.firstRow = 0;
    this.widths = [0, ...fields.map(({ name, type }) => Math.max(widthOf(name), widthOf(typeName(type))))];
    const heads = [
      element('th', { className: 'number position' }, '#'),
      ...fields.map(({ name, type }) =>
        element('th', { className: isNumeric(type) ? 'number' : '' }, name, element('small', {}, typeName(type))),
      ),
    ];
    const head = element('thead', {}, element('tr', { ariaRowIndex: '1' }, ...heads));
    const shown = element('table', { ariaRowCount: `${this.rowCount + 1}`, hidden: !fields.length }, head, this.body);
    this.scrolled.replaceChildren(shown);
    this.viewport.scrollTo(0, 0);
    this.draw();
  }

  private followScroll(): void {
    const { scrollTop } = this.viewport;
    // A key has chosen the row already, more exactly than the scroll bar can.
    if (Math.abs(scrollTop - this.firstRow * this.pixelsPerRow) < 1) return;
    this.firstRow = Math.round(scrollTop / this.pixelsPerRow);
    this.draw();
  }

  private followKey(event: KeyboardEvent): void {
    const { pageRows, rowCount } = this;
    const steps = { ArrowDown: 1, ArrowUp: -1, PageDown: pageRows, PageUp: -pageRows, End: rowCount, Home: -rowCount };
    if (!(event.key in steps)) return;
    event.preventDefault();
    this.firstRow += steps[event.key as keyof typeof steps];
    this.draw();
    this.viewport.scrollTop = this.firstRow * this.pixelsPerRow;
  }

  private draw(): void {
    this.firstRow = Math.max(0, Math.min(this.firstRow, this.lastFirstRow));
    this.scrolled.style.height = `${this.viewport.clientHeight + this.lastFirstRow * this.pixelsPerRow}px`;
    const rows = Array.from({ length: Math.min(this.pageRows, this.rowCount) }, (_, offset) => {
      const row = this.firstRow + offset;
      const position = element('td', { className: 'number position' }, `${row + 1}`);
      return element(
        'tr',
        { ariaRowIndex: `${row + 2}` },
        position,
        ...this.columns.map((column) => cellOf(column, row)),
      );
    });
    this.body.replaceChildren(...rows);
    this.widen(rows);
  }

  /** Columns never narrow, so they hold still while the rows scroll. */
  private widen(rows: readonly HTMLTableRowElement[]): void {
    for (const [at, head] of this.scrolled.querySelectorAll('th').entries()) {
      this.widths[at] = Math.max(this.widths[at], ...rows.map(({ cells }) => widthOf(cells[at].textContent)));
      head.style.width = `${this.widths[at]}px`;
    }
  }
}
