import { MosaicClient, type QueryError, type Selection } from '@uwdata/mosaic-core';
import type { FilterExpr, SelectQuery } from '@uwdata/mosaic-sql';
import { element, messageOf } from '../page.js';

/**
 * A part of the page that shows one query of the selected flights. A selection waits for all its clients before it
 * changes again, so a view draws at once and never throws: whatever fails is said in the view's place.
 */
export abstract class View<Row> extends MosaicClient {
  protected readonly body = element('div', { className: 'body' });
  private readonly failure = element('p', { className: 'failure', role: 'alert' });
  readonly element = element('section', { className: 'view', ariaBusy: 'true' }, this.body, this.failure);
  private rows?: Row[];

  constructor(name: string, selection: Selection) {
    super(selection);
    this.element.ariaLabel = name;
  }

  protected abstract select(): SelectQuery;

  protected abstract draw(rows: readonly Row[]): void;

  override query(filter?: FilterExpr | null): SelectQuery {
    return this.select().where(filter ?? []);
  }

  override queryPending(): this {
    this.element.ariaBusy = 'true';
    return this;
  }

  override queryResult(table: unknown): this {
    this.rows = Array.from(table as Iterable<Row>);
    this.element.ariaBusy = 'false';
    this.redraw();
    return this;
  }

  override queryError(error: QueryError): this {
    this.rows = undefined;
    this.element.ariaBusy = 'false';
    this.fail(error.cause);
    return this;
  }

  protected redraw(): void {
    if (!this.rows) return;
    try {
      this.failure.textContent = '';
      this.draw(this.rows);
    } catch (error) {
      this.fail(error);
    }
  }

  protected fail(error: unknown): void {
    this.failure.textContent = `This cannot be shown: ${messageOf(error)}`;
  }
}
