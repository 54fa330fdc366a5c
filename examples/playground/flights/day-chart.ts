import * as Plot from '@observablehq/plot';
import type { Selection } from '@uwdata/mosaic-core';
import { avg, count, Query, type SelectQuery } from '@uwdata/mosaic-sql';
import { barCount, barNumber, DAY } from './axes.js';
import { Chart, type Counted } from './chart.js';

interface Day extends Counted {
  readonly mean: number | null;
}

export class DayChart extends Chart<Day> {
  constructor(selection: Selection) {
    super('Mean delay by day, in minutes', DAY, selection);
    this.element.classList.add('wide', 'days');
    this.addBrush(selection);
  }

  protected override select(): SelectQuery {
    return Query.from('flights')
      .select({ bar: barNumber(DAY), flights: count(), mean: avg('delay') })
      .groupby('bar');
  }

  protected override plot(rows: readonly Day[]): Plot.PlotOptions {
    const meanOf = new Map(rows.map(({ bar, mean }) => [bar, mean]));
    // A day without flights breaks the line, so one that stands alone needs its dot.
    const days = Array.from({ length: barCount(DAY) }, (_, bar) => [DAY.min + bar, meanOf.get(bar)]);
    const means = days.map(([, mean]) => mean ?? 0);
    const domain = [Math.min(0, ...means), Math.max(1, ...means)];
    return {
      y: { domain, nice: true, ticks: 4, tickSize: 0, grid: true, label: null },
      marks: [Plot.line(days, { stroke: 'var(--second)' }), Plot.dot(days, { fill: 'var(--second)', r: 1.5 })],
    };
  }
}
