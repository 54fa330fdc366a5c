import type { OperatorFactory, OperatorSpec } from '../../pipeline/operator.js';
import { IndexWriter } from '../../storage/index-writer.js';
import type { RowsetEntry } from '../../storage/rowset.js';
import { storedColumns, type TableSchema } from '../../storage/schema.js';
import { taskFactory } from '../task-operator.js';
import { checkUnique } from './constraints.js';

/** Adds a run of the schema's last index, which is new, to every rowset of the table. */
export interface IndexBuildSpec extends OperatorSpec {
  readonly kind: 'indexBuild';
  readonly table: number;
  readonly schema: TableSchema;
}

export const indexBuildFactory: OperatorFactory<IndexBuildSpec> = taskFactory(function* (
  { table, schema },
  query,
  scratch,
) {
  const position = schema.indexes.length - 1;
  const { columns, isUnique } = schema.indexes[position];
  const tablets: RowsetEntry[][] = [];
  for (const tablet of query.data.tables[table]) {
    const entries: RowsetEntry[] = [];
    for (const entry of tablet) {
      const writer = new IndexWriter(query.heap, query.arena, entry.rowset, storedColumns(schema, columns));
      entries.push({ ...entry, indexes: [...entry.indexes, yield* writer.writeSecondary()] });
    }
    if (isUnique) yield* checkUnique(schema, position, entries, 0, scratch);
    tablets.push(entries);
  }
  query.caller.written = { tablets, changes: 0 };
});
