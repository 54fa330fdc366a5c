import type { Selection } from '@uwdata/mosaic-core';
import { count, desc, type ExprNode, type FilterExpr, Query, type SelectQuery } from '@uwdata/mosaic-sql';
import type { Database } from 'morseldb';
import type { Cells, Column } from '../cells.js';
import { Grid } from '../grid.js';
import { counted, element } from '../page.js';
import { Card, NO_FLIGHTS } from './card.js';

const COLUMNS: readonly Column[] = [
  { name: 'date', type: 'TIMESTAMP' },
  { name: 'origin', type: 'VARCHAR' },
  { name: 'destination', type: 'VARCHAR' },
  { name: 'delay', type: 'BIGINT' },
  { name: 'distance', type: 'BIGINT' },
];
const NAMES = COLUMNS.map(({ name }) => name);

/** Rows are read a page at a time, so every column breaks ties. The table itself is in the order of `date`. */
const ORDERS: Readonly<Record<string, (ExprNode | string)[]>> = {
  Earliest: [],
  Latest: [desc('date'), ...NAMES],
  'Most delayed': [desc('delay'), ...NAMES],
  'Least delayed': ['delay', ...NAMES],
  Longest: [desc('distance'), ...NAMES],
  Shortest: ['distance', ...NAMES],
  'By origin': ['origin', ...NAMES],
  'By destination': ['destination', ...NAMES],
};

interface Size {
  readonly flights: number | null;
}

/** All the selected flights. Mosaic counts them, and the grid reads those in view from the database. */
export class FlightTable extends Card<Size> {
  private readonly order = element('select', { ariaLabel: 'Order', onchange: () => this.redraw() });
  private readonly grid: Grid;
  private shown = Promise.resolve();

  constructor(
    private readonly db: Database,
    private readonly selection: Selection,
  ) {
    super('The flights selected', selection);
    const viewport = element('div', { id: 'flights', ariaLabel: 'Flights' });
    this.grid = new Grid(viewport, { onError: (error) => this.fail(error) });
    this.order.append(...Object.keys(ORDERS).map((name) => new Option(name)));
    this.element.classList.add('wide', 'rows');
    this.head.append(this.order);
    this.body.append(viewport);
  }

  /** The selection waits for this, so a drag leaves no queue of reads behind it. */
  override update(): Promise<void> {
    return this.shown;
  }

  protected override select(): SelectQuery {
    return Query.from('flights').select({ flights: count() });
  }

  protected override draw([{ flights }]: readonly Size[]): void {
    const rows = Query.from('flights')
      .select(NAMES)
      .where(this.selection.predicate(this) as FilterExpr)
      .orderby(ORDERS[this.order.value]);
    const page = `SELECT COLUMNS(*)::VARCHAR FROM (${rows} LIMIT ? OFFSET ?)`;
    this.note.textContent = flights ? counted(flights, 'row') : NO_FLIGHTS;
    this.shown = this.grid.show({
      columns: COLUMNS,
      rowCount: flights ?? 0,
      read: (start, length) => this.db.rows<Cells>(page, [length, start], { rowMode: 'array' }),
    });
  }
}
