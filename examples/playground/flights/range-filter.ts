import { clauseInterval, type MosaicClient, type Selection, type SelectionClause } from '@uwdata/mosaic-core';
import { div, floor, isBetween } from '@uwdata/mosaic-sql';
import type { Axis } from './axes.js';
import { Brush } from './brush.js';
import type { Range } from './range.js';

/** A pointer that only passes over a chart is gone sooner. */
const HOVER_MS = 150;

/** Makes a brush that filters every client of the selection but its own chart. */
export function rangeFilter(axis: Axis, selection: Selection, chart: MosaicClient): Brush {
  const brush = new Brush(axis, () => selection.update(clauseOf(brush.range)));
  const source = { reset: () => brush.show(undefined) };

  /**
   * Mosaic pre-aggregates by the pixels of the scale that it is given, and so would count some rows beyond the range.
   * Here its pixels are the axis's steps, of which a range holds whole ones. That makes every count exact.
   */
  function clauseOf(range: Range | undefined): SelectionClause {
    const stepOf = (value: number): number => Math.floor(value / axis.step);
    const clause = clauseInterval(floor(div(axis.column, axis.step)), range && [stepOf(range[0]), stepOf(range[1])], {
      source,
      clients: new Set([chart]),
      scale: { type: 'identity' },
    });
    return { ...clause, predicate: range ? isBetween(axis.column, [...range]) : null };
  }

  // Mosaic starts to pre-aggregate as soon as a drag is likely.
  const activate = (): void => selection.activate(clauseOf([axis.min, axis.max]));
  let hover: number | undefined;
  brush.overlay.onpointerenter = () => {
    hover = window.setTimeout(activate, HOVER_MS);
  };
  brush.overlay.onpointerleave = () => clearTimeout(hover);
  return brush;
}
