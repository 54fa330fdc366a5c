import type { OperatorFactory, OperatorSpec } from '../../pipeline/operator.js';
import type { QueryContext } from '../../pipeline/query-context.js';
import { IndexWriter } from '../../storage/index-writer.js';
import { RowsetReader } from '../../storage/rows-reader.js';
import { entriesOf, type RowsetEntry, type Tablet } from '../../storage/rowset.js';
import { storedColumns, type TableSchema } from '../../storage/schema.js';
import type { Steps } from '../../types/steps.js';
import { MAX_CHUNK_ROWS } from '../../wasm/chunk.js';
import type { Scratch } from '../../wasm/scratch.js';
import { taskFactory } from '../task-operator.js';
import { checkUnique, compileChecks, type Rules } from './constraints.js';
import { ReferenceCheck } from './references.js';

/** Gives every rowset of the table a run of each index in its next schema, and checks its rows against new rules. */
export interface IndexBuildSpec extends OperatorSpec {
  readonly kind: 'indexBuild';
  readonly table: number;
  readonly schema: TableSchema;
  /** For each index of the schema, its position before, or -1 if it is new. */
  readonly sources: readonly number[];
  readonly rules?: Rules;
}

function* checkRows(
  { schema }: IndexBuildSpec,
  rules: Rules,
  tablets: readonly Tablet[],
  query: QueryContext,
  scratch: Scratch,
): Steps {
  const check = compileChecks(rules, query);
  const columns = storedColumns(schema, [...schema.columns.keys()]);
  const entries = entriesOf(tablets);
  for (const { rowset, deletes } of rules.checks.length > 0 ? entries : []) {
    for (const reader = new RowsetReader(query.heap, rowset, deletes); !reader.isDone; yield) {
      scratch.reset();
      const rows = reader.read(scratch, MAX_CHUNK_ROWS);
      if (rows) check(rows.toChunk(columns), scratch);
    }
  }
  for (const reference of rules.references)
    yield* new ReferenceCheck(query, schema, tablets, scratch).checkAdded(reference, entries);
}

export const indexBuildFactory: OperatorFactory<IndexBuildSpec> = taskFactory(function* (spec, query, scratch) {
  const { schema, sources, rules } = spec;
  const tablets: RowsetEntry[][] = [];
  for (const tablet of query.data.tables[spec.table]) {
    const entries: RowsetEntry[] = [];
    for (const entry of tablet) {
      const indexes = sources.map((source) => entry.indexes[source]);
      for (const [position, { columns }] of schema.indexes.entries())
        indexes[position] ??= yield* new IndexWriter(
          query.heap,
          query.arena,
          entry.rowset,
          storedColumns(schema, columns),
        ).writeSecondary();
      entries.push({ ...entry, indexes });
    }
    for (const [position, { isUnique }] of schema.indexes.entries())
      if (isUnique && sources[position] < 0) yield* checkUnique(schema, position, entries, 0, query, scratch);
    tablets.push(entries);
  }
  if (rules) yield* checkRows(spec, rules, tablets, query, scratch);
  query.caller.written = { tablets, changes: 0 };
});
