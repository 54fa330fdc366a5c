import { evaluateConstant } from '../../evaluation/evaluate.js';
import type { Expr } from '../../expr/expr.js';
import type { QueryContext } from '../../pipeline/query-context.js';
import type { OrdinalInterval } from '../../storage/column-facts.js';
import type { Scratch } from '../../wasm/scratch.js';
import { ordinalOfFirst } from '../../wasm/vector-operations.js';
import type { ColumnTest } from './table-access.js';

export interface OrdinalBounds {
  /** Holds the ordinal of every value that passes, or for `unequal`, of the one that does not. */
  readonly loose: OrdinalInterval;
  /**
   * This interval holds the passing values and no others. It is there only where ordinals are exact, and not for an IN
   * list.
   */
  readonly tight?: OrdinalInterval;
}

const EVERYTHING: OrdinalInterval = { low: -(2n ** 63n), high: 2n ** 63n - 1n };
const NOTHING: OrdinalInterval = { low: EVERYTHING.high, high: EVERYTHING.low };

function intersect({ low, high }: OrdinalInterval, from: bigint, to: bigint): OrdinalInterval {
  return { low: from > low ? from : low, high: to < high ? to : high };
}

/** Gives nothing for a test that has no bounds. A comparison with NULL passes no row, and has empty ones. */
export function ordinalBoundsOf(test: ColumnTest, query: QueryContext, scratch: Scratch): OrdinalBounds | undefined {
  const ordinalOf = (expr: Expr): bigint | undefined =>
    ordinalOfFirst(evaluateConstant(expr, query, scratch), query.heap);
  if (test.kind === 'unequal') {
    const ordinal = ordinalOf(test.value);
    const point = ordinal === undefined ? NOTHING : { low: ordinal, high: ordinal };
    return { loose: point, tight: point };
  }
  if (test.kind === 'among') {
    let { low, high } = NOTHING;
    for (const ordinal of test.values.map(ordinalOf)) {
      if (ordinal !== undefined && ordinal < low) low = ordinal;
      if (ordinal !== undefined && ordinal > high) high = ordinal;
    }
    return { loose: { low, high } };
  }
  if (test.kind !== 'range') return undefined;

  let loose = EVERYTHING;
  let tight = EVERYTHING;
  for (const [index, { value, inclusive }] of [...test.lower, ...test.upper].entries()) {
    const ordinal = ordinalOf(value);
    if (ordinal === undefined) return { loose: NOTHING };
    const gap = inclusive ? 0n : 1n;
    const isLower = index < test.lower.length;
    loose = isLower ? intersect(loose, ordinal, loose.high) : intersect(loose, loose.low, ordinal);
    tight = isLower ? intersect(tight, ordinal + gap, tight.high) : intersect(tight, tight.low, ordinal - gap);
  }
  return { loose, tight };
}
