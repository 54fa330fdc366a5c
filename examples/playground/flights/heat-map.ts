import * as Plot from '@observablehq/plot';
import type { Selection } from '@uwdata/mosaic-core';
import { count, Query, type SelectQuery, sum } from '@uwdata/mosaic-sql';
import { counted } from '../page.js';
import { type Axis, barCount, barNumber, DELAY, isOnAxis, rangeOfBar } from './axes.js';
import { Chart, type Counted, scaleOf, totalOf } from './chart.js';
import { edgesOf } from './range.js';

/** A raster is painted on a canvas, which knows no CSS variables. */
const COLOR = '#e0662b';

interface Cell extends Counted {
  /** The cell's bar on the axis of delay. */
  readonly level: number;
  readonly minutes: number;
}

/** How many flights have each delay along an axis, with a line through their means. */
export class HeatMap extends Chart<Cell> {
  constructor(title: string, axis: Axis, selection: Selection) {
    super(title, axis, selection);
    this.element.classList.add('tall');
  }

  protected override select(): SelectQuery {
    return Query.from('flights')
      .select({ bar: barNumber(this.axis), level: barNumber(DELAY), flights: count(), minutes: sum('delay') })
      .groupby('bar', 'level');
  }

  protected override plot(cells: readonly Cell[]): Plot.PlotOptions {
    const [width, height] = [barCount(this.axis), barCount(DELAY)];
    const grid = new Array<number>(width * height).fill(0);
    for (const cell of cells) if (this.isShown(cell)) grid[cell.level * width + cell.bar] = cell.flights;
    const [x1, x2] = edgesOf([this.axis.min, this.axis.max]);
    const [y1, y2] = edgesOf([DELAY.min, DELAY.max]);
    const area = { width, height, x1, x2, y1, y2 };
    return {
      y: { ...scaleOf(DELAY), ticks: 4, tickSize: 0, grid: true },
      opacity: { type: 'pow', exponent: 1 / 3, domain: [0, Math.max(1, ...grid)] },
      marks: [
        Plot.raster(grid, { ...area, fill: COLOR, fillOpacity: Plot.identity, imageRendering: 'pixelated' }),
        Plot.line(this.means(cells), { stroke: 'var(--third)', clip: true }),
      ],
    };
  }

  protected override beyond(cells: readonly Cell[]): string {
    const flights = totalOf(cells.filter((cell) => !this.isShown(cell)));
    return flights > 0 ? `${counted(flights, 'flight')} beyond these axes` : '';
  }

  private isShown({ bar, level }: Cell): boolean {
    return isOnAxis(this.axis, bar) && isOnAxis(DELAY, level);
  }

  /** A mean takes in the delays beyond the chart too. A bar without flights has none, which breaks the line. */
  private means(cells: readonly Cell[]): [number, number][] {
    return Array.from({ length: barCount(this.axis) }, (_, number) => {
      const [low, high] = rangeOfBar(this.axis, number);
      const column = cells.filter(({ bar }) => bar === number);
      return [(low + high) / 2, column.reduce((total, { minutes }) => total + minutes, 0) / totalOf(column)];
    });
  }
}
