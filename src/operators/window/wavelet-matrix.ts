import { BitBlockLayout, WaveletMatrixLayout as Matrix, type RowKey } from '../../bindings/generated.js';
import type { Direction } from '../../functions/aggregate/aggregate-call.js';
import type { Batch } from '../../functions/window/window-rows.js';
import { mergeInputs } from '../../storage/merging-reader.js';
import { RowsetReader } from '../../storage/rows-reader.js';
import { RunCollector } from '../../storage/run-collector.js';
import { inBlocks } from '../../storage/segment-draft.js';
import { INTEGER, physicalOf } from '../../types/sql-type.js';
import type { Steps } from '../../types/steps.js';
import { Chunk, MAX_CHUNK_ROWS } from '../../wasm/chunk.js';
import type { Pointer } from '../../wasm/heap.js';
import { Scratch } from '../../wasm/scratch.js';
import { Selection } from '../../wasm/selection.js';
import { FlatVector } from '../../wasm/vector.js';
import { sliceOf } from '../../wasm/vector-operations.js';

/** The matrix of assembly/window/wavelet-matrix.ts for some columns of a batch, with which it lives. */
export interface WaveletMatrix {
  readonly address: Pointer;
  /** The row numbers by value and then by row, with the NULLs last. */
  readonly order: Pointer;
}

export interface SortedColumn extends Partial<Direction> {
  readonly values: FlatVector;
}

/** Writes the matrix's keys of some of the rows in its `order`. It is called for them all, from first to last. */
type AssignKeys = (matrix: WaveletMatrix, first: number, count: number, keys: Pointer) => void;

/** Writes the `order` of the rows. What else it allocates belongs to the owner of `scratch`. */
function* sortRows(columns: readonly SortedColumn[], rowCount: number, order: Pointer, scratch: Scratch): Steps {
  const { heap, owner: arena } = scratch;
  const key = columns.map(({ values: { type }, ...direction }, column) => ({ column, type, ...direction }));
  const types = [...key.map(({ type }) => type), INTEGER];
  const collector = new RunCollector(heap, arena, { types, key, isInTable: false });
  for (let first = 0; first < rowCount; first += MAX_CHUNK_ROWS) {
    scratch.reset();
    const { indices, count } = Selection.range(first, Math.min(MAX_CHUNK_ROWS, rowCount - first), scratch);
    const slices = columns.map(({ values }) => sliceOf(values, first));
    collector.append(new Chunk([...slices, new FlatVector(INTEGER, indices, 0)], count));
    if (collector.isFull) yield* collector.makeRoom();
    yield;
  }
  yield* collector.finish();
  const inputs = collector.runs.map((rowset) => ({ rowset, reader: new RowsetReader(heap, rowset) }));
  const reader = mergeInputs({ heap, arena, inputs, key, windowRows: MAX_CHUNK_ROWS });
  for (let merged = 0; merged < rowCount; yield) {
    scratch.reset();
    const rows = reader.read(scratch, MAX_CHUNK_ROWS);
    if (!rows) continue;
    heap.copy(order + merged * 4, rows.read({ column: key.length, type: INTEGER }).data, rows.count * 4);
    merged += rows.count;
  }
}

export function buildWaveletMatrix(batch: Batch, values: FlatVector, kind: RowKey): Steps<WaveletMatrix> {
  const column = [physicalOf(values.type), values.data, values.validity] as const;
  return buildSortedMatrix(batch, [{ values }], ({ address, order }, first, count, keys) =>
    batch.heap.kernels.assignRowKeys(address, kind, ...column, order, first, first + count, keys),
  );
}

export function* buildSortedMatrix(
  batch: Batch,
  columns: readonly SortedColumn[],
  assign: AssignKeys,
): Steps<WaveletMatrix> {
  const { heap, arena, counters } = batch;
  const { kernels } = heap;
  const { rowCount } = batch.rows;
  const order = heap.allocate(arena, rowCount * 4);
  const sorting = heap.createArena(arena);
  yield* sortRows(columns, rowCount, order, new Scratch(heap, sorting));
  heap.free(sorting);

  // The highest level tells the NULLs from the others.
  const levelCount = 32 - Math.clz32(rowCount) + 1;
  const address = heap.allocate(arena, Matrix.byteLength);
  heap.set(address + Matrix.rowCount, rowCount);
  heap.set(address + Matrix.levelCount, levelCount);
  heap.set(
    address + Matrix.levels,
    heap.allocate(arena, levelCount * ((rowCount >>> 5) + 2) * BitBlockLayout.byteLength),
  );

  let [keys, next] = [heap.allocate(arena, rowCount * 4), heap.allocate(arena, rowCount * 4)];
  yield* inBlocks(rowCount, (first, count) => assign({ address, order }, first, count, keys));
  for (let bit = levelCount - 1; bit >= 0; bit--) {
    yield* inBlocks(rowCount, (first, count) => kernels.markLevel(address, bit, keys, first, first + count));
    yield* inBlocks(rowCount, (first, count) => kernels.splitLevel(address, bit, keys, first, first + count, next));
    [keys, next] = [next, keys];
  }
  for (const block of [keys, next]) heap.free(block);
  counters.rowsAggregated += rowCount;
  return { address, order };
}
