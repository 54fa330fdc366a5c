import { constantValue, evaluateConstant } from '../../evaluation/evaluate.js';
import type { Expr } from '../../expr/expr.js';
import type { QueryContext } from '../../pipeline/query-context.js';
import { distinctValues } from '../../types/sql-type.js';
import type { Scratch } from '../../wasm/scratch.js';
import { vectorOf } from '../../wasm/values.js';
import type { FlatVector } from '../../wasm/vector.js';

export interface Combinations {
  readonly vectors: FlatVector[];
  readonly count: number;
}

/** A vector for each list of row-independent values, with a row for each way of choosing distinct ones from all. */
export function combinationsOf(
  lists: readonly (readonly Expr[])[],
  query: QueryContext,
  scratch: Scratch,
): Combinations {
  if (lists.every((list) => list.length === 1))
    return { vectors: lists.map((list) => evaluateConstant(list[0], query, scratch)), count: 1 };
  const choices = lists.map((list) => {
    const values = list.map((value) => constantValue(value, query));
    return values.length > 1 ? distinctValues(list[0].type, values) : values;
  });
  const count = choices.reduce((product, values) => product * values.length, 1);
  let combinationsLeft = count;
  const vectors = choices.map((values, position) => {
    combinationsLeft /= values.length;
    const repeats = combinationsLeft;
    const rows = Array.from({ length: count }, (_, row) => values[Math.floor(row / repeats) % values.length]);
    return vectorOf(scratch, lists[position][0].type, rows);
  });
  return { vectors, count };
}
