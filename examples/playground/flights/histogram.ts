import * as Plot from '@observablehq/plot';
import type { Selection } from '@uwdata/mosaic-core';
import { count, Query, type SelectQuery } from '@uwdata/mosaic-sql';
import { type Axis, barNumber, isOnAxis, rangeOfBar } from './axes.js';
import { Chart, type Counted } from './chart.js';
import { edgesOf } from './range.js';

const compact = new Intl.NumberFormat('en', { notation: 'compact' }).format;

export class Histogram extends Chart<Counted> {
  constructor(title: string, axis: Axis, selection: Selection) {
    super(title, axis, selection);
    this.addBrush(selection);
  }

  protected override select(): SelectQuery {
    return Query.from('flights')
      .select({ bar: barNumber(this.axis), flights: count() })
      .groupby('bar');
  }

  protected override plot(rows: readonly Counted[]): Plot.PlotOptions {
    const bars = rows
      .filter(({ bar }) => isOnAxis(this.axis, bar))
      .map(({ bar, flights }) => {
        const [x1, x2] = edgesOf(rangeOfBar(this.axis, bar));
        return { x1, x2, flights };
      });
    // With room for four flights at the least, no tick is a fraction of one.
    const domain = [0, Math.max(4, ...bars.map(({ flights }) => flights))];
    return {
      y: { domain, ticks: 4, tickFormat: compact, tickSize: 0, grid: true, label: null },
      marks: [Plot.rectY(bars, { x1: 'x1', x2: 'x2', y: 'flights', fill: 'var(--accent)', insetRight: 1 })],
    };
  }
}
