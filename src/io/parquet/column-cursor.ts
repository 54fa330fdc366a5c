import { MorselError } from '../../types/errors.js';
import type { Scratch } from '../../wasm/scratch.js';
import type { Vector } from '../../wasm/vector.js';
import { assemble } from './assemble.js';
import type { ChunkPlan } from './chunk-plan.js';
import { leavesOf, type ParquetColumn } from './columns.js';
import type { Entries, LeafCursor } from './entries.js';
import { FlatCursor } from './flat-cursor.js';
import { ListCursor } from './list-cursor.js';
import { Pages } from './pages.js';
import type { GroupContext, Reading } from './reading.js';

/** How a column is read in one row group. It is plain data. */
export interface ColumnPlan {
  readonly column: ParquetColumn;
  /** There is one chunk for each leaf of the column. */
  readonly chunks: readonly ChunkPlan[];
}

/** Reads a column of one row group, from the first row towards the last. */
export class ColumnCursor {
  private readonly column: ParquetColumn;
  private readonly pages: readonly Pages[];
  private readonly leaves: readonly LeafCursor[];

  constructor(
    { column, chunks }: ColumnPlan,
    rowCount: number,
    windowBytes: number,
    private readonly context: GroupContext,
  ) {
    const leaves = leavesOf(column);
    this.column = column;
    this.pages = leaves.map((leaf, at) => new Pages(leaf, chunks[at], windowBytes, context));
    this.leaves = this.pages.map((pages, at) =>
      leaves[at].depth > 0 ? new ListCursor(pages, rowCount, context) : new FlatCursor(pages, !column.isLeaf, context),
    );
    for (const { bytes } of this.pages) bytes.prefetch();
  }

  /** Whether none of its memory is being read into. */
  get isSettled(): boolean {
    return this.pages.every(({ bytes }) => bytes.isSettled);
  }

  /** The vector lasts until the next read. */
  *read(first: number, count: number, scratch: Scratch): Reading<Vector> {
    const { column, context } = this;
    try {
      if (column.isLeaf) return (yield* this.leaves[0].read(first, count, scratch)).values;
      const entries: Entries[] = [];
      for (const leaf of this.leaves) entries.push(yield* leaf.read(first, count, scratch));
      return this.assemble(entries, count, scratch);
    } catch (cause) {
      throw context.source.blame(cause, `column "${column.name}" cannot be read`);
    }
  }

  private assemble(entries: readonly Entries[], count: number, scratch: Scratch): Vector {
    const { column, context } = this;
    try {
      return assemble(column, count, (leaf) => entries[leaf - column.leaf], scratch);
    } catch (error) {
      const isOfKeys = error instanceof MorselError && error.code === 'CONVERSION';
      throw isOfKeys ? context.source.error(error.code, `column "${column.name}": ${error.message}`) : error;
    }
  }
}
