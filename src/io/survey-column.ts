// Questions about a column's values, which are asked before the insert is planned.

import { canLose, firstLoss, widerType } from '../expr/lossless.js';
import type { SqlType } from '../types/sql-type.js';
import { MAX_CHUNK_ROWS } from '../wasm/chunk.js';
import type { Heap } from '../wasm/heap.js';
import { Scratch } from '../wasm/scratch.js';
import type { FlatVector } from '../wasm/vector.js';
import { ColumnReader } from './column-reader.js';
import type { DataColumn, GivenColumn } from './data-column.js';
import type { Pacer } from './files/pacer.js';

export type ChunkTest = (values: FlatVector, count: number, scratch: Scratch) => boolean;

export async function someChunk(column: DataColumn, heap: Heap, pacer: Pacer, test: ChunkTest): Promise<boolean> {
  const arena = heap.createArena(0);
  try {
    const scratch = new Scratch(heap, arena);
    const reader = new ColumnReader([column.open({ heap, arena, columns: [0], wake: pacer.wake })], column.length);
    while (!reader.isDone) {
      scratch.reset();
      const chunk = reader.read(scratch, MAX_CHUNK_ROWS);
      if (chunk && test(chunk.columns[0].flat(), chunk.rowCount, scratch)) return true;
      await pacer.untilReady();
    }
    return false;
  } finally {
    heap.free(arena);
  }
}

export function holdsValues({ validity }: FlatVector, count: number, { heap }: Scratch): boolean {
  return !validity || heap.kernels.countBits(validity, count) > 0;
}

/** Whether any row is not NULL. */
export function hasValues(column: DataColumn, heap: Heap, pacer: Pacer): Promise<boolean> {
  return someChunk(column, heap, pacer, holdsValues);
}

/** What a column of `type` must become to take these values, if it must change and there is a wider type. */
export async function widenedFor(
  given: GivenColumn,
  type: SqlType,
  heap: Heap,
  pacer: Pacer,
): Promise<SqlType | undefined> {
  const column = given.typedFor(type);
  const loses = (values: FlatVector, count: number, scratch: Scratch): boolean =>
    firstLoss(values, type, count, scratch) >= 0;
  if (!canLose(column.type, type) || !(await someChunk(column, heap, pacer, loses))) return undefined;
  return widerType(type, given.typedFor(undefined).type);
}
