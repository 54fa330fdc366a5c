import { element } from '../page.js';

export type Row = Readonly<Record<string, unknown>>;

export interface PanelSpec {
  readonly id: string;
  readonly title: string;
  readonly sql: string;
  readonly columns: readonly { readonly key: string; readonly name: string; format(value: unknown): string }[];
  /** Draws each row as a bar. The column `place` has whole numbers from `-reach` to `reach`. */
  readonly bars?: { readonly place: string; readonly height: string; readonly reach: number };
}

/** Every so many bars one has a label. */
const BARS_PER_TICK = 10;

/** Shows a query's rows as a table, which live.css may lay out as figures or as bars. Cells change in place. */
export class Panel {
  private readonly body = element('tbody', {});
  readonly element: HTMLElement;

  constructor(readonly spec: PanelSpec) {
    const { id, title, sql, columns } = spec;
    const head = element('tr', {}, ...columns.map(({ name }) => element('th', { scope: 'col' }, name)));
    const summary = element('summary', { ariaLabel: `SQL of ${title}` }, 'SQL');
    this.element = element(
      'section',
      { id, className: 'card', ariaLabel: title },
      element('h3', {}, title),
      element('details', {}, summary, element('pre', {}, sql.trim())),
      element('table', { ariaLabel: title }, element('thead', {}, head), this.body),
    );
  }

  /** The texts that are on screen, read from the document. */
  get shown(): string[][] {
    return Array.from(this.body.rows, ({ cells }) => Array.from(cells, (cell) => cell.textContent));
  }

  textsOf(row: Row): string[] {
    return this.spec.columns.map(({ key, format }) => format(row[key]));
  }

  draw(rows: readonly Row[]): void {
    while (this.body.rows.length > rows.length) this.body.deleteRow(-1);
    for (const [at, row] of rows.entries()) {
      const { cells } = this.body.rows[at] ?? this.addRow();
      for (const [column, text] of this.textsOf(row).entries()) {
        const cell = cells[column];
        if (cell.textContent === text) continue;
        cell.textContent = text;
        cell.classList.toggle('up', text.startsWith('+'));
        cell.classList.toggle('down', text.startsWith('-'));
      }
    }
    if (this.spec.bars) this.drawBars(rows, this.spec.bars);
  }

  private addRow(): HTMLTableRowElement {
    const line = this.body.insertRow();
    for (const { name } of this.spec.columns) line.insertCell().dataset.name = name;
    return line;
  }

  private drawBars(rows: readonly Row[], bars: NonNullable<PanelSpec['bars']>): void {
    const tallest = Math.max(...rows.map((row) => Number(row[bars.height])));
    const width = 100 / (2 * bars.reach + 1);
    for (const [at, row] of rows.entries()) {
      const [place, height] = [Number(row[bars.place]), Number(row[bars.height])];
      const { style, classList } = this.body.rows[at];
      style.left = `${(place + bars.reach) * width}%`;
      style.width = `${width}%`;
      // In whole percents few bars change in a frame, and the browser restyles only those.
      style.height = `${Math.ceil((100 * height) / tallest)}%`;
      classList.toggle('loss', place < 0);
      classList.toggle('tick', place % BARS_PER_TICK === 0);
      classList.toggle('tallest', height === tallest);
    }
  }
}
