import type { Selection } from '@uwdata/mosaic-core';
import { avg, count, gte, int32, Query, type SelectQuery } from '@uwdata/mosaic-sql';
import { element } from '../page.js';
import { View } from './view.js';

interface Totals {
  /** Over pre-aggregates a count is a sum, which is NULL when nothing matches. */
  readonly flights: number | null;
  readonly mean: number | null;
  readonly late: number | null;
}

function figure(name: string, value: string): HTMLElement {
  return element('div', {}, element('dt', {}, name), element('dd', {}, value));
}

/** The three figures at the top. */
export class Summary extends View<Totals> {
  constructor(selection: Selection) {
    super('Totals', selection);
  }

  protected override select(): SelectQuery {
    return Query.from('flights').select({ flights: count(), mean: avg('delay'), late: avg(int32(gte('delay', 15))) });
  }

  protected override draw([{ flights, mean, late }]: readonly Totals[]): void {
    const figures = [
      figure('Flights', (flights ?? 0).toLocaleString('en')),
      figure('Mean delay', mean === null ? '–' : `${mean.toFixed(1)} min`),
      figure('15+ minutes late', late === null ? '–' : `${(100 * late).toFixed(1)}%`),
    ];
    this.body.replaceChildren(element('dl', { className: 'figures' }, ...figures));
  }
}
