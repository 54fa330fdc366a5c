// Checks foreign keys, by batches of lookups in the indexes of both sides. It sees the written table as it will be.

import { describeValue } from '../../expr/describe.js';
import type { QueryContext } from '../../pipeline/query-context.js';
import { MatchCursor, type ProbedRun } from '../../storage/match-cursor.js';
import { ProbeBatch } from '../../storage/probe-batch.js';
import { RowsetReader } from '../../storage/rows-reader.js';
import { entriesOf, type RowsetEntry, type Tablet } from '../../storage/rowset.js';
import { storedColumns, type TableSchema } from '../../storage/schema.js';
import type { StoredRows } from '../../storage/stored-rows.js';
import { MorselError } from '../../types/errors.js';
import type { Steps } from '../../types/steps.js';
import { MAX_CHUNK_ROWS } from '../../wasm/chunk.js';
import type { Scratch } from '../../wasm/scratch.js';
import { Selection } from '../../wasm/selection.js';
import { readValue } from '../../wasm/values.js';

/** How rows of the written table are looked up in one side of a foreign key. */
interface Lookup {
  readonly name: string;
  /** The side's position among the query's tables, unless it is the written one. */
  readonly table?: number;
  readonly index: number;
  /** The written table's columns that stand for the index's columns. */
  readonly columns: readonly number[];
}

export interface Reference {
  readonly parent: Lookup;
  readonly child: Lookup;
}

export class ReferenceCheck {
  constructor(
    private readonly query: QueryContext,
    private readonly schema: TableSchema,
    private readonly tablets: readonly Tablet[],
    private readonly scratch: Scratch,
  ) {}

  /** Fails if a live row of the entries has a key, without any NULL, that its parent lacks. */
  *checkAdded({ parent, child }: Reference, entries: readonly RowsetEntry[]): Steps {
    const { scratch } = this;
    for (const { rowset, deletes } of entries) {
      for (const reader = new RowsetReader(scratch.heap, rowset, deletes); !reader.isDone; yield) {
        scratch.reset();
        const rows = reader.read(scratch, MAX_CHUNK_ROWS);
        const orphans = rows && this.orphansAmong(rows, { parent, child });
        if (orphans) throw this.error(`"${child.name}" refers to a row that "${parent.name}" lacks`, orphans, child);
      }
    }
  }

  /** Fails if the key of one of these rows of the parent is gone, and a row still refers to it. */
  checkRemoved(reference: Reference, rows: StoredRows): void {
    const { parent, child } = reference;
    const orphans = this.orphansAmong(rows, reference);
    if (orphans) throw this.error(`"${child.name}" still refers to a row of "${parent.name}"`, orphans, parent);
  }

  /** The rows whose keys the child table has and the parent table has not. A key with a NULL is found in neither. */
  private orphansAmong(rows: StoredRows, { parent, child }: Reference): StoredRows | undefined {
    const missing = this.select(rows, parent, false);
    return missing && this.select(missing, child, true);
  }

  private select(rows: StoredRows, { table, index, columns }: Lookup, wantsFound: boolean): StoredRows | undefined {
    const { scratch } = this;
    const { kernels } = scratch.heap;
    const { count } = rows;
    const equalities = storedColumns(this.schema, columns).map((column) => rows.read(column));
    const runs: ProbedRun[] = [];
    const entries = entriesOf(table === undefined ? this.tablets : this.query.data.tables[table]);
    new ProbeBatch({ equalities }, count, scratch).searchAll(entries, index, runs);
    const matches = new MatchCursor(runs, count, scratch, { firstMatchOnly: true }).next(count, scratch);
    const isFound = scratch.allocateZeroed(count);
    kernels.markMatched(matches.lookups, matches.count, isFound);
    const indices = scratch.allocate(count * 4);
    const selection = new Selection(indices, kernels.selectMatched(isFound, count, wantsFound, indices), scratch);
    return selection.count > 0 ? rows.select(selection) : undefined;
  }

  private error(problem: string, rows: StoredRows, { columns }: Lookup): MorselError {
    const { schema, scratch } = this;
    const parts = storedColumns(schema, columns).map(
      (column) =>
        `${schema.columns[column.column].name} = ${describeValue(column.type, readValue(scratch.heap, rows.read(column), 0))}`,
    );
    return new MorselError('CONSTRAINT', `A foreign key of ${problem}: ${parts.join(', ')}`);
  }
}
