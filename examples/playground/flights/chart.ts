import * as Plot from '@observablehq/plot';
import type { Selection } from '@uwdata/mosaic-core';
import { counted, element } from '../page.js';
import { type Axis, barCount } from './axes.js';
import { Card, NO_FLIGHTS } from './card.js';
import { edgesOf } from './range.js';
import { rangeFilter } from './range-filter.js';

const MARGINS = { marginTop: 8, marginRight: 8, marginBottom: 22, marginLeft: 40 };

/** A row of a chart's query: the flights in one bar of its horizontal axis, or in a part of that bar. */
export interface Counted {
  readonly bar: number;
  readonly flights: number;
}

export function totalOf(rows: readonly Counted[]): number {
  return rows.reduce((total, { flights }) => total + flights, 0);
}

export function scaleOf({ min, max, ticks, format }: Axis): Plot.ScaleOptions {
  return { domain: edgesOf([min, max]), ticks, tickFormat: format, label: null };
}

/** A card with a plot. That is drawn anew at each size, since a scaled one would shrink its labels. */
export abstract class Chart<Row extends Counted> extends Card<Row> {
  private readonly drawing = element('div', { className: 'drawing', role: 'img' });

  constructor(
    title: string,
    protected readonly axis: Axis,
    selection: Selection,
  ) {
    super(title, selection);
    this.drawing.ariaLabel = title;
    this.body.append(this.drawing);
    new ResizeObserver(() => this.redraw()).observe(this.drawing);
  }

  /** The marks, and the scales other than `x`. */
  protected abstract plot(rows: readonly Row[]): Plot.PlotOptions;

  /** Says how many of the rows the plot has no room for. It is empty if there are none. */
  protected beyond(rows: readonly Row[]): string {
    const { min, max, isTime, format } = this.axis;
    const ends = [
      { number: -1, place: `${isTime ? 'before' : 'below'} ${format(min)}` },
      { number: barCount(this.axis), place: `${isTime ? 'after' : 'above'} ${format(max)}` },
    ];
    return ends
      .flatMap(({ number, place }) => {
        const flights = totalOf(rows.filter(({ bar }) => bar === number));
        return flights > 0 ? `${counted(flights, 'flight')} ${place}` : [];
      })
      .join(', ');
  }

  protected override draw(rows: readonly Row[]): void {
    const { clientWidth: width, clientHeight: height } = this.drawing;
    this.drawing.replaceChildren(Plot.plot({ width, height, ...MARGINS, x: scaleOf(this.axis), ...this.plot(rows) }));
    const beyond = this.beyond(rows);
    this.note.textContent = rows.length === 0 ? NO_FLIGHTS : beyond && `Not shown: ${beyond}.`;
  }

  protected addBrush(selection: Selection): void {
    const { overlay, chip } = rangeFilter(this.axis, selection, this);
    const { marginTop, marginRight, marginBottom, marginLeft } = MARGINS;
    overlay.style.inset = `${marginTop}px ${marginRight}px ${marginBottom}px ${marginLeft}px`;
    this.body.append(overlay);
    this.head.append(chip);
  }
}
