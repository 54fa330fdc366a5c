import { Chunk } from '../../wasm/chunk.js';
import type { Scratch } from '../../wasm/scratch.js';
import { ConstantVector, type FlatVector } from '../../wasm/vector.js';
import type { JoinContext } from './batch-join.js';
import type { JoinSpec } from './join-spec.js';

/** Whether the join, if its table has one row, puts that beside each outer row that it keeps. */
export function suitsSoleRow({ outcome, conditions }: JoinSpec): boolean {
  return outcome === 'inner' || (conditions.length === 0 && (outcome === 'left' || outcome === 'single'));
}

/** Joins a chunk with one row, as a scalar subquery gives. Its values become constants, and no pairs are made. */
export function joinWithSoleRow(
  outer: Chunk,
  row: readonly FlatVector[],
  { spec, conditions, counters }: JoinContext,
  scratch: Scratch,
): Chunk | undefined {
  const { rowCount } = outer;
  counters.candidates += rowCount;
  const columns = [...outer.columns, ...row.map((value) => new ConstantVector(value, rowCount, scratch))];
  const passing = conditions?.(new Chunk(columns, rowCount), scratch);
  if (passing?.count === 0) return undefined;
  const output = new Chunk(
    spec.output.map((position) => columns[position]),
    rowCount,
  );
  return passing ? output.select(passing) : output;
}
