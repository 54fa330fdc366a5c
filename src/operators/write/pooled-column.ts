import { StringViewLayout } from '../../bindings/generated.js';
import { perEntryEvaluator } from '../../evaluation/per-entry.js';
import type { Evaluator } from '../../expr/evaluator.js';
import { RowBuffer } from '../../storage/row-buffer.js';
import { TEXT_NUMBER, TextPool } from '../../storage/text-pool.js';
import { Chunk } from '../../wasm/chunk.js';
import type { Heap, Pointer } from '../../wasm/heap.js';
import { Scratch } from '../../wasm/scratch.js';
import { Selection } from '../../wasm/selection.js';
import { FlatVector, type Vector } from '../../wasm/vector.js';
import type { TextBatch } from './load-jobs.js';

/**
 * A column of strings on its way into one rowset. The runs get a number for each row, and the texts wait here for the
 * column's pool. An entry of a dictionary gets one number, however many rows bring it.
 */
export class PooledColumn {
  readonly pool: TextPool;
  /** About what the texts take that were numbered since this was last set to 0. */
  newBytes = 0;
  /** The bytes of the texts that are not in a batch yet. */
  waitingBytes = 0;
  private waiting?: Chunk;
  /**
   * There are two buffers: the one that fills, and the one with the last batch, which another thread may be reading.
   */
  private readonly buffers: RowBuffer[];
  private readonly scratch: Scratch;
  private readonly evaluate: Evaluator;
  private textCount = 0;
  private rowCount = 0;

  /** All but the pool belongs to `workspace`. Unless it `isBuffered`, a chunk's texts must reach the pool while that lives. */
  constructor(
    private readonly heap: Heap,
    owner: Pointer,
    workspace: Pointer,
    isBuffered: boolean,
  ) {
    this.pool = TextPool.create(heap, owner);
    this.buffers = isBuffered ? [new RowBuffer(heap, workspace), new RowBuffer(heap, workspace)] : [];
    this.scratch = new Scratch(heap, workspace);
    this.evaluate = perEntryEvaluator(TEXT_NUMBER, 0, (texts, scratch) => this.keep(texts, scratch), this.scratch);
  }

  number(texts: Vector, count: number, scratch: Scratch): Vector {
    this.rowCount += count;
    return this.evaluate(new Chunk([texts], count), scratch);
  }

  /** Gives the texts that wait, if there are any. The pool must have taken in the batch before. */
  takeBatch(): TextBatch[] {
    const { waiting, pool } = this;
    if (!waiting) return [];
    this.buffers.reverse().at(0)?.clear();
    this.waiting = undefined;
    this.waitingBytes = 0;
    return [
      {
        pool: pool.address,
        texts: waiting.columns[0].flat(),
        count: waiting.rowCount,
        repeatCount: this.rowCount - this.textCount,
      },
    ];
  }

  private keep({ columns, rowCount }: Chunk, scratch: Scratch): Vector {
    const texts = columns[0].flat();
    const buffer = this.buffers.at(0);
    const chunk = new Chunk([texts], rowCount);
    const bytes = rowCount * StringViewLayout.byteLength + this.heap.kernels.outOfLineBytes(texts.data, rowCount);
    buffer?.append(chunk);
    this.waiting = buffer?.view(this.scratch) ?? chunk;
    this.waitingBytes += bytes;
    this.newBytes += bytes;
    this.textCount += rowCount;
    return new FlatVector(TEXT_NUMBER, Selection.range(this.textCount - rowCount, rowCount, scratch).indices, 0);
  }
}
