import { columnExpr } from '../../expr/expr.js';
import type { AggregateCall } from '../../functions/aggregate/aggregate-call.js';
import type { Batch } from '../../functions/window/window-rows.js';
import { INTEGER } from '../../types/sql-type.js';
import type { Steps } from '../../types/steps.js';
import { MAX_CHUNK_ROWS } from '../../wasm/chunk.js';
import type { Pointer } from '../../wasm/heap.js';
import { Scratch } from '../../wasm/scratch.js';
import { Selection } from '../../wasm/selection.js';
import type { Vector } from '../../wasm/vector.js';
import { AggregateLayout } from '../aggregate/aggregate-layout.js';
import { Aggregation } from '../aggregate/aggregation.js';

/** To the aggregate each frame is a group. Its key is never written: the record's address tells it from the others. */
export function frameLayoutOf(call: AggregateCall): AggregateLayout {
  return AggregateLayout.of({ slot: 0, keys: [columnExpr(0, INTEGER)], aggregates: [call] });
}

/** Aggregates rows of a batch into records that the caller provides, and owns what their states point to. */
export class FrameRecords {
  private readonly arena: Pointer;
  private readonly scratch: Scratch;
  private readonly aggregation: Aggregation;

  constructor(
    private readonly layout: AggregateLayout,
    private readonly batch: Batch,
  ) {
    const { heap } = batch;
    this.arena = heap.createArena(batch.arena);
    this.scratch = new Scratch(heap, this.arena);
    this.aggregation = Aggregation.create(layout, this.arena, this.scratch);
  }

  /** Adds the rows of each span to its record, and leaves the spans empty. With `findRows` they are spans of positions. */
  *add(
    records: Pointer,
    spans: Pointer,
    count: number,
    findRows?: (positions: Selection, groups: Pointer) => void,
  ): Steps {
    const { batch, scratch, layout } = this;
    const { heap } = batch;
    for (let span = 0, taken = MAX_CHUNK_ROWS; taken === MAX_CHUNK_ROWS; ) {
      scratch.reset();
      const [cursor, rows, groups] = [1, MAX_CHUNK_ROWS, MAX_CHUNK_ROWS].map((words) => scratch.allocate(words * 4));
      heap.set(cursor, span);
      taken = heap.kernels.takeSpanRows(spans, count, cursor, records, layout.stride, MAX_CHUNK_ROWS, rows, groups);
      if (taken === 0) return;
      span = heap.get(cursor);
      batch.counters.rowsAggregated += taken;
      const selection = new Selection(rows, taken, scratch);
      findRows?.(selection, groups);
      const { columns } = batch.rows.select(selection);
      yield* this.aggregation.add(columns, { groups, onlyRecord: 0, count: taken });
      yield;
    }
  }

  /** Valid until the next call. */
  *read(first: Pointer, count: number): Steps<Vector> {
    const { columns } = yield* this.aggregation.read({ first, stride: this.layout.stride, count }, this.batch.query);
    return columns[1];
  }

  free(): void {
    this.batch.heap.free(this.arena);
  }
}
