// What a plan reads of its tables. The operators themselves take all of it to be in memory.

import { columnsOfAll } from '../../expr/expr.js';
import { canLoadForProbes } from '../../operators/join/index-inner.js';
import type { AnySpec } from '../../operators/registry.js';
import type { Rules } from '../../operators/write/constraints.js';
import type { IndexBuildSpec } from '../../operators/write/index-build.js';
import type { ReshapeSpec } from '../../operators/write/reshape.js';
import type { ExecutionRequest } from '../../pipeline/execution.js';
import { operatorsOf, type QuerySpec } from '../../pipeline/pipeline-spec.js';
import { ChangedRows } from '../../storage/changed-rows.js';
import { entriesOf } from '../../storage/rowset.js';
import { allStoredColumns, storedColumns, type TableSchema } from '../../storage/schema.js';
import type { StoredRead } from '../../storage/stored-read.js';
import { mergeReadOf } from '../../storage/stored-read.js';
import type { StoredColumn } from '../../storage/stored-rows.js';
import type { Finder } from './rule-out.js';

/** What one operator reads of one of the query's tables. */
export interface TableRead extends Omit<StoredRead, 'entries'> {
  readonly table: number;
  /** An operator with conditions reads only the rowsets that its conditions leave. */
  readonly finder?: Finder;
  /** An index join can load its rowsets as its keys come. */
  readonly isProbed?: boolean;
}

function referenceReads({ references, referrers }: Rules, schema: TableSchema, own: number | undefined): TableRead[] {
  return [...references, ...referrers].flatMap(({ parent, child }) =>
    [parent, child].flatMap(({ table = own, index, columns }) => [
      ...(table === undefined ? [] : [{ table, indexes: [index] }]),
      ...(own === undefined ? [] : [{ table: own, columns: storedColumns(schema, columns) }]),
    ]),
  );
}

function indexBuildReads({ table, schema, sources, rules }: IndexBuildSpec): TableRead[] {
  const keys = schema.indexes.flatMap(({ columns }, position) => (sources[position] < 0 ? columns : []));
  if (!rules) return [{ table, columns: storedColumns(schema, keys) }];
  const checked = columnsOfAll(rules.checks.map(({ condition }) => condition));
  const referring = rules.references.flatMap(({ parent, child }) => [...parent.columns, ...child.columns]);
  // A foreign key names the table's own indexes by the positions that they are about to have, so all of them are loaded.
  const indexes = referring.length > 0 ? sources.filter((source) => source >= 0) : [];
  const columns = storedColumns(schema, [...keys, ...checked, ...referring]);
  return [{ table, columns, indexes }, ...referenceReads(rules, schema, undefined)];
}

function reshapeReads({ table, before, schema, sources }: ReshapeSpec): TableRead {
  const converted = sources.filter(
    (source): source is StoredColumn => typeof source === 'object' && 'column' in source,
  );
  const rebuiltKeys = schema.indexes
    .map(({ columns }) => columns.map((column) => sources[column]))
    .filter((key) => key.some((source) => typeof source !== 'number'));
  const kept = rebuiltKeys.flat().filter((source) => typeof source === 'number');
  return { table, columns: [...converted, ...storedColumns(before, kept)] };
}

/** A write asks for the indexes of its unique keys itself, once it knows its rows. A scan's reads are those of its `scanPrepare`. */
function tableReadsOfOperator(spec: AnySpec): TableRead[] {
  switch (spec.kind) {
    case 'scanPrepare': {
      const { table, columns, keyRanges, runtimeFilters, cutoff, order, extremesOf = [] } = spec.access;
      const filtered = [...runtimeFilters, ...(cutoff ? [cutoff] : [])].map(
        ({ column }) => ({ column }) as StoredColumn,
      );
      const indexes = keyRanges ? [keyRanges.index] : runtimeFilters.flatMap(({ index }) => index?.index ?? []);
      return [
        {
          table,
          columns: [...columns, ...filtered, ...extremesOf, ...(order ?? [])],
          indexes,
          isOrdered: !!order,
          finder: spec,
        },
      ];
    }
    case 'pointLookup':
      return [{ table: spec.table, columns: spec.columns, indexes: [spec.index], finder: spec }];
    case 'join': {
      const { inner } = spec;
      if (inner.method === 'hash') return [];
      return [
        { table: inner.table, columns: inner.columns, indexes: [inner.index], isProbed: canLoadForProbes(inner) },
      ];
    }
    case 'write':
      return referenceReads(spec.rules, spec.schema, spec.table);
    case 'indexBuild':
      return indexBuildReads(spec);
    case 'reshape':
      return [reshapeReads(spec)];
    case 'aggregateSink':
    case 'aggregateSource':
    case 'compactionInstall':
    case 'compactionMerge':
    case 'deduplicate':
    case 'filter':
    case 'flatten':
    case 'gatherSink':
    case 'gatherSource':
    case 'groupLimit':
    case 'hashCollect':
    case 'hashInsert':
    case 'inputScan':
    case 'keyedRecursion':
    case 'limit':
    case 'loadJobs':
    case 'mergeSource':
    case 'noopSink':
    case 'parquetScan':
    case 'partitionTopN':
    case 'project':
    case 'rangeScan':
    case 'recursion':
    case 'repeat':
    case 'resultSink':
    case 'rowCountScan':
    case 'runSink':
    case 'sharedScan':
    case 'sharedSink':
    case 'tableScan':
    case 'unionSink':
    case 'unionSource':
    case 'valuesScan':
    case 'window':
      return [];
  }
}

/** The operators that bring rowsets of their own, in place of a table of the query. */
type Bringing = AnySpec & { kind: 'compactionMerge' | 'inputScan' };

interface PlanReads {
  readonly ofTables: readonly TableRead[];
  readonly bringing: readonly Bringing[];
}

const known = new WeakMap<QuerySpec, PlanReads>();

export function planReadsOf(spec: QuerySpec): PlanReads {
  let reads = known.get(spec);
  if (!reads) {
    const operators = spec.pipelines.flatMap(operatorsOf) as AnySpec[];
    reads = {
      ofTables: operators.flatMap(tableReadsOfOperator),
      bringing: operators.filter((operator) => operator.kind === 'compactionMerge' || operator.kind === 'inputScan'),
    };
    known.set(spec, reads);
  }
  return reads;
}

function broughtReadOf(spec: Bringing, { caller }: ExecutionRequest): StoredRead {
  if (spec.kind === 'compactionMerge') return mergeReadOf(spec.schema, spec.inputs);
  const input = caller.inputs[spec.input];
  if (!(input instanceof ChangedRows)) return { entries: [] };
  const columns = allStoredColumns(input.schema).filter(({ column }) => spec.columns.includes(column));
  return { entries: [...input.rowsets.values()], columns };
}

/** All that the execution reads, except the rowsets with the ids in `unread`, which its finders pass over. */
export function storedReadsOf(
  request: ExecutionRequest,
  unread?: ReadonlySet<number>,
  withProbed = true,
): StoredRead[] {
  const { ofTables, bringing } = planReadsOf(request.spec);
  const reads = ofTables
    .filter(({ isProbed }) => withProbed || !isProbed)
    .map(({ table, finder, columns, indexes, isOrdered }): StoredRead => {
      const all = entriesOf(request.tables[table]);
      return { entries: finder && unread ? all.filter(({ id }) => !unread.has(id)) : all, columns, indexes, isOrdered };
    });
  for (const spec of bringing) reads.push(broughtReadOf(spec, request));
  return reads;
}
