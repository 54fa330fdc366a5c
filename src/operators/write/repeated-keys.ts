import { MatchCursor, type Matches, type ProbedRun } from '../../storage/match-cursor.js';
import { ProbeBatch } from '../../storage/probe-batch.js';
import { REF_BYTES } from '../../storage/row-ref.js';
import type { RowsetEntry } from '../../storage/rowset.js';
import { storedColumns, type TableSchema } from '../../storage/schema.js';
import type { StoredRows } from '../../storage/stored-rows.js';
import type { Pointer } from '../../wasm/heap.js';
import type { Scratch } from '../../wasm/scratch.js';
import { Selection } from '../../wasm/selection.js';

/** Which of the rows that share a key is not a repeat. */
export type KeptRow = 'first' | 'last';

/** Tells which rows repeat a key, by looking each up in the index that holds them all. A key with a NULL never does. */
export class RepeatedKeys {
  /** `'last'` is only for entries without deleted rows. */
  constructor(
    private readonly schema: TableSchema,
    private readonly index: number,
    private readonly entries: readonly RowsetEntry[],
    private readonly keptRow: KeptRow,
  ) {}

  /** Selects, among rows of the entries, either the repeats or the others. */
  select(rows: StoredRows, wantsRepeats: boolean, scratch: Scratch): Selection {
    const { kernels } = scratch.heap;
    const { count } = rows;
    const keepers = this.findKeepers(rows, scratch);
    const isRepeat = scratch.allocateZeroed(count);
    kernels.markOthers(rows.refs, keepers.lookups, keepers.refs, keepers.count, isRepeat);
    const selected = scratch.allocate(count * 4);
    return new Selection(selected, kernels.selectMatched(isRepeat, count, wantsRepeats, selected), scratch);
  }

  /** Writes to `refs`, for each row, the ref of the row that is kept for its key. */
  writeKeepers(rows: StoredRows, refs: Pointer, scratch: Scratch): void {
    const { heap } = scratch;
    const keepers = this.findKeepers(rows, scratch);
    heap.copy(refs, rows.refs, rows.count * REF_BYTES);
    heap.kernels.scatterValues(REF_BYTES, keepers.refs, 0, keepers.lookups, keepers.count, refs, 0);
  }

  /** Gives, for each row, all the rows with its key, in the order of the entries. */
  matchesOf(rows: StoredRows, scratch: Scratch): MatchCursor {
    return new MatchCursor(this.probe(rows, scratch), rows.count, scratch);
  }

  private findKeepers(rows: StoredRows, scratch: Scratch): Matches {
    const { count } = rows;
    const runs = this.probe(rows, scratch);
    if (this.keptRow === 'last')
      for (const { ranges } of runs.reverse()) scratch.heap.kernels.keepLastPositions(ranges, count);
    return new MatchCursor(runs, count, scratch, { firstMatchOnly: true }).next(count, scratch);
  }

  private probe(rows: StoredRows, scratch: Scratch): ProbedRun[] {
    const equalities = storedColumns(this.schema, this.schema.indexes[this.index].columns).map((column) =>
      rows.read(column),
    );
    const runs: ProbedRun[] = [];
    new ProbeBatch({ equalities }, rows.count, scratch).searchAll(this.entries, this.index, runs);
    return runs;
  }
}
