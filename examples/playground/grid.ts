import { type Cells, type Column, isNested, isNumeric, type RowSource } from './cells.js';
import { element } from './page.js';
import { RowCache } from './row-cache.js';
import { RowScroll } from './row-scroll.js';

export interface Position {
  readonly row: number;
  readonly column: number;
}

export interface GridOptions {
  /** Called for Enter or a double click on a cell, and for a click on one that is nested or too long to show. */
  readonly onOpen?: (position: Position) => void;
  /** Called when rows cannot be read. */
  readonly onError?: (error: unknown) => void;
}

/** As in grid.css. */
const ROW_PIXELS = 28;
/** A column is no wider than so many characters. */
const MAX_CHARACTERS = 32;
/** These are about twice as wide as a small letter. */
const WIDE = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}]/gu;
const NO_ROWS: RowSource = { columns: [], rowCount: 0, read: async () => [] };

/** A guess, since to measure would lay the table out once more. Small letters are narrower than digits, unless bold. */
function widthOf(text: string, isBold = false): number {
  const shown = text.slice(0, MAX_CHARACTERS);
  const narrow = isBold ? 0 : shown.replace(/[^a-ln-vx-z ]/g, '').length;
  return 26 + 8.5 * shown.length - 2 * narrow + 6 * (shown.match(WIDE)?.length ?? 0);
}

/** A row is one line high, and a line break must not pass for a space. */
function oneLine(text: string): string {
  return text.replace(/\r\n?|\n/g, '↵');
}

function clamp(value: number, low: number, high: number): number {
  return Math.max(low, Math.min(value, high));
}

function headOf({ name, type }: Column): HTMLElement {
  const properties = { role: 'columnheader', className: isNumeric(type) ? 'number' : '' };
  return element(
    'th',
    properties,
    element('b', { title: name }, oneLine(name)),
    element('small', { title: type }, oneLine(type)),
  );
}

/** Shows any number of rows. Only those in view are in the document. The viewport needs an id, a name and a height. */
export class Grid {
  private cache = new RowCache(NO_ROWS);
  private cursor: Position = { row: 0, column: 0 };
  private widths: number[] = [];
  private pageRows = 1;
  private readonly head = element('tr', { role: 'row', ariaRowIndex: '1' });
  private readonly body = element('tbody', { role: 'rowgroup' });
  private readonly scroll: RowScroll;

  constructor(
    private readonly viewport: HTMLElement,
    private readonly options: GridOptions = {},
  ) {
    const table = element('table', { role: 'none' }, element('thead', { role: 'rowgroup' }, this.head), this.body);
    const content = viewport.appendChild(element('div', {}, table));
    Object.assign(viewport, { role: 'grid', tabIndex: 0, ariaReadOnly: 'true' }).classList.add('grid');
    this.scroll = new RowScroll(viewport, content, () => this.draw());
    viewport.addEventListener('keydown', (event) => this.followKey(event));
    this.body.addEventListener('click', (event) => this.followClick(event));
    const observer = new ResizeObserver(() => requestAnimationFrame(() => this.fit()));
    observer.observe(viewport);
    observer.observe(this.head);
  }

  /** The heading of each column, to which a page may add. */
  get headings(): HTMLElement[] {
    return [...this.head.cells].slice(1);
  }

  /**
   * Starts from the first row, and resolves once the rows are drawn. Under the very same `columns`, the old rows stay
   * until then, so a source that changes often does not blink.
   */
  show(source: RowSource = NO_ROWS): Promise<void> {
    if (source.columns !== this.cache.source.columns) this.showColumns(source.columns);
    this.cache = new RowCache(source);
    this.cursor = { row: 0, column: 0 };
    this.viewport.ariaRowCount = `${source.rowCount + 1}`;
    this.scroll.firstRow = 0;
    return this.fit();
  }

  private showColumns(columns: readonly Column[]): void {
    this.widths = [0, ...columns.map(({ name, type }) => Math.max(widthOf(name, true), widthOf(type.slice(0, 12))))];
    const corner = element('th', { role: 'columnheader', className: 'number position' }, '#');
    this.head.replaceChildren(...(columns.length > 0 ? [corner, ...columns.map(headOf)] : []));
    this.body.replaceChildren();
    this.viewport.scrollLeft = 0;
  }

  private fit(): Promise<void> {
    this.pageRows = Math.max(1, Math.floor((this.viewport.clientHeight - this.head.offsetHeight) / ROW_PIXELS));
    this.scroll.resize(this.cache.source.rowCount, this.pageRows);
    return this.draw();
  }

  private followKey(event: KeyboardEvent): void {
    const { rowCount, columns } = this.cache.source;
    const { row, column } = this.cursor;
    if (rowCount === 0 || event.altKey) return;
    if (event.key === 'Enter' && !event.ctrlKey && !event.metaKey) {
      // Or the key would go on to press a button of whatever opens.
      event.preventDefault();
      this.options.onOpen?.(this.cursor);
    }
    const pages = { PageDown: 1, PageUp: -1, ' ': event.shiftKey ? -1 : 1 }[event.key] ?? 0;
    const down = { ArrowDown: 1, ArrowUp: -1, End: rowCount, Home: -rowCount }[event.key] ?? pages * this.pageRows;
    const right = { ArrowRight: 1, ArrowLeft: -1 }[event.key] ?? 0;
    if (down === 0 && right === 0) return;
    event.preventDefault();
    this.cursor = { row: clamp(row + down, 0, rowCount - 1), column: clamp(column + right, 0, columns.length - 1) };
    const turned = this.scroll.firstRow + pages * this.pageRows;
    this.scroll.firstRow = clamp(turned, this.cursor.row - this.pageRows + 1, this.cursor.row);
    if (right !== 0) this.revealColumn();
    this.draw();
  }

  private revealColumn(): void {
    const { offsetLeft, offsetWidth } = this.headings[this.cursor.column];
    const { scrollLeft, clientWidth } = this.viewport;
    const start = this.cursor.column === 0 ? 0 : offsetLeft;
    this.viewport.scrollLeft = Math.min(start, Math.max(scrollLeft, offsetLeft + offsetWidth - clientWidth));
  }

  private followClick({ target, detail }: MouseEvent): void {
    const cell = (target as Element).closest('td');
    if (!cell || cell.cellIndex === 0) return;
    this.cursor = { row: Number(cell.parentElement?.ariaRowIndex) - 2, column: cell.cellIndex - 1 };
    this.markCursor();
    const isCut = cell.classList.contains('opens') || cell.scrollWidth > cell.clientWidth;
    if (detail === (isCut ? 1 : 2)) this.options.onOpen?.(this.cursor);
  }

  /** The rows on screen stay there until those that replace them have been read. */
  private async draw(): Promise<void> {
    const { cache, pageRows } = this;
    const { firstRow } = this.scroll;
    const rows = cache.get(firstRow, pageRows);
    this.cursor = { ...this.cursor, row: clamp(this.cursor.row, firstRow, firstRow + pageRows - 1) };
    this.viewport.ariaBusy = `${!rows}`;
    if (rows) return this.drawRows(rows, firstRow);
    try {
      await cache.load(firstRow, pageRows);
    } catch (error) {
      if (cache === this.cache) (this.options.onError ?? reportError)(error);
      return;
    }
    return this.draw();
  }

  private drawRows(rows: readonly Cells[], firstRow: number): void {
    const lines = rows.map((cells, offset) => {
      const row = firstRow + offset;
      const position = element('td', { role: 'rowheader', className: 'number position' }, `${row + 1}`);
      const values = cells.map((text, column) => this.cellOf(text, { row, column }));
      return element('tr', { role: 'row', ariaRowIndex: `${row + 2}` }, position, ...values);
    });
    this.body.replaceChildren(...lines);
    this.markCursor();
    // Columns never narrow, so they hold still while the rows scroll.
    for (const [at, head] of [...this.head.cells].entries()) {
      this.widths[at] = Math.max(
        widthOf('#'),
        this.widths[at],
        ...lines.map(({ cells }) => widthOf(cells[at].textContent)),
      );
      head.style.setProperty('--width', `${this.widths[at]}px`);
    }
  }

  private idOf({ row, column }: Position): string {
    return `${this.viewport.id}-${row}-${column}`;
  }

  private cellOf(text: string | null, position: Position): HTMLElement {
    const { type } = this.cache.source.columns[position.column];
    const cell = element('td', { role: 'gridcell', id: this.idOf(position) }, oneLine(text ?? 'NULL'));
    const hasMore = text !== null && (isNested(type) || text.length > MAX_CHARACTERS || text.includes('\n'));
    cell.classList.toggle('number', isNumeric(type));
    cell.classList.toggle('null', text === null);
    cell.classList.toggle('opens', hasMore && this.options.onOpen !== undefined);
    return cell;
  }

  private markCursor(): void {
    const cell = document.getElementById(this.idOf(this.cursor));
    this.body.querySelector('.cursor')?.classList.remove('cursor');
    cell?.classList.add('cursor');
    this.viewport.setAttribute('aria-activedescendant', cell?.id ?? '');
  }
}
