// A rowset's ranges are known without its columns, so a scan or a lookup often need not load it.

import type { Expr } from '../../expr/expr.js';
import { ordinalBoundsOf } from '../../operators/scan/ordinal-bounds.js';
import type { PointLookupSpec } from '../../operators/scan/point-lookup.js';
import type { ScanPrepareSpec } from '../../operators/scan/scan-prepare.js';
import type { ColumnTest, KeyRanges } from '../../operators/scan/table-access.js';
import { unprunedTablets } from '../../operators/scan/tablet-choice.js';
import type { ColumnCache } from '../../persistence/column-cache.js';
import type { ExecutionRequest } from '../../pipeline/execution.js';
import { QueryContext } from '../../pipeline/query-context.js';
import { type OrdinalInterval, ordinalRangeOf, overlap, readOrdinalRange } from '../../storage/column-facts.js';
import { entriesOf, type RowsetEntry } from '../../storage/rowset.js';
import { aheadOfRows } from '../../types/errors.js';
import { inZone } from '../../types/time-zone.js';
import { Scratch } from '../../wasm/scratch.js';

export type Finder = ScanPrepareSpec | PointLookupSpec;

/** A row passes only if its value, which lies in the rowset's `rangeIn`, passes the test. */
interface Condition {
  readonly test: ColumnTest;
  rangeIn(entry: RowsetEntry): OrdinalInterval | undefined;
}

function keyCondition(
  cache: ColumnCache,
  { index, equalities, lower, upper }: Omit<KeyRanges, 'isPrimary'>,
): Condition {
  const bounds = { lower: lower ? [lower] : [], upper: upper ? [upper] : [] };
  return {
    test: equalities.length > 0 ? { kind: 'among', values: equalities[0] } : { kind: 'range', ...bounds },
    rangeIn({ indexes }) {
      const [segment] = cache.indexAt(indexes[index])?.source.segments ?? [];
      return segment ? readOrdinalRange(cache.heap, segment) : undefined;
    },
  };
}

function conditionsOf(cache: ColumnCache, finder: Finder): Condition[] {
  if (finder.kind === 'pointLookup')
    return [keyCondition(cache, { index: finder.index, equalities: finder.key.map((value): Expr[] => [value]) })];
  const { terms, columns, keyRanges } = finder.access;
  const conditions = terms
    .filter(({ test }) => test.kind === 'range' || test.kind === 'among')
    .map(
      ({ test, position }): Condition => ({
        test,
        rangeIn: ({ rowset }) => ordinalRangeOf(cache.heap, rowset, columns[position].column),
      }),
    );
  return keyRanges ? [...conditions, keyCondition(cache, keyRanges)] : conditions;
}

function candidatesOf(
  cache: ColumnCache,
  finder: Finder,
  query: QueryContext,
  scratch: Scratch,
): readonly RowsetEntry[] {
  const { tables } = query.data;
  let entries =
    finder.kind === 'pointLookup'
      ? entriesOf(tables[finder.table])
      : unprunedTablets(finder.access, query, scratch).flatMap((tablet) => tables[finder.access.table][tablet]);
  for (const { test, rangeIn } of conditionsOf(cache, finder)) {
    const wanted = ordinalBoundsOf(test, query, scratch)?.loose;
    if (wanted) entries = entries.filter((entry) => overlap(wanted, rangeIn(entry) ?? wanted));
  }
  return entries;
}

/** The ids of the rowsets in which none of the finders can find a row. */
export function ruledOutRowsets(
  cache: ColumnCache,
  request: ExecutionRequest,
  finders: readonly Finder[],
): Set<number> {
  const { heap } = cache;
  const { settings, parameters, tables } = request;
  const ids = new Set(tables.flatMap((tablets) => entriesOf(tablets).map(({ id }) => id)));
  const state = QueryContext.allocateState(heap, 0);
  try {
    const query = new QueryContext(heap, { state, settings, parameters, tables, threads: 1 }, () => {});
    const scratch = new Scratch(heap, state);
    const find = (): RowsetEntry[] => finders.flatMap((finder) => candidatesOf(cache, finder, query, scratch));
    const candidates = inZone(settings.timezone, () => aheadOfRows(find));
    for (const { id } of candidates ?? []) ids.delete(id);
    return candidates ? ids : new Set();
  } finally {
    heap.free(state);
  }
}
