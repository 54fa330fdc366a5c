import { compileExpr } from '../../src/evaluation/evaluate.js';
import type { Expr } from '../../src/expr/expr.js';
import type { SqlType } from '../../src/types/sql-type.js';
import type { Value } from '../../src/types/value.js';
import { Chunk } from '../../src/wasm/chunk.js';
import { Scratch } from '../../src/wasm/scratch.js';
import { readValue, vectorOf } from '../../src/wasm/values.js';
import { testHeap } from '../support/heap.js';

export const heap = testHeap();

/** Everything that `use` allocates is freed afterwards. */
export function withContext(use, parameters: Value[] = []) {
  const arena = heap.createArena(0);
  try {
    return use({ heap, arena, parameters }, new Scratch(heap, arena));
  } finally {
    heap.free(arena);
  }
}

export function chunkOf(scratch: Scratch, types: SqlType[], rows: Value[][]) {
  const columnAt = (type, index) =>
    vectorOf(
      scratch,
      type,
      rows.map((row) => row[index]),
    );
  return new Chunk(types.map(columnAt), rows.length);
}

export function valuesOf(vector, count: number) {
  return Array.from({ length: count }, (_, row) => readValue(heap, vector.flat(), row));
}

export function evaluate(expr: Expr, types: SqlType[] = [], rows: Value[][] = [[]], parameters: Value[] = []): Value[] {
  return withContext(
    (context, scratch) => valuesOf(compileExpr(expr, context)(chunkOf(scratch, types, rows), scratch), rows.length),
    parameters,
  );
}
