import { columnsOf, type Expr } from '../../expr/expr.js';
import type { AnySpec } from '../../operators/registry.js';
import type { ScanUse } from '../../operators/scan/scan-operator.js';
import type { KeyRanges, RuntimeFilterSpec, TableAccess } from '../../operators/scan/table-access.js';
import { primaryKeyOf, storedColumns } from '../../storage/schema.js';
import { ROW_REF_COLUMN, type StoredColumn } from '../../storage/stored-rows.js';
import { BIGINT } from '../../types/sql-type.js';
import { describeAll } from '../describe.js';
import { describeEstimate } from '../estimate/row-count.js';
import type { ColumnId, ScanNode, SourceNode } from '../logical.js';
import { filtered } from '../logical.js';
import { boundOf, chooseKeyRanges, type IndexMatch, MAX_KEY_RANGES, withoutUsed } from '../optimize/index-match.js';
import { tabletKeyOf } from '../optimize/tablet-key.js';
import type { PlanContext } from '../plan-context.js';
import { inEvaluationOrder } from './conjunct-order.js';
import { Flow, inLayout, type SpecBuilder, withColumnsOf } from './flow.js';
import { pushedTermsOf } from './pushed-terms.js';

export function storedColumnsOf({ table, ids }: ScanNode, wanted: readonly ColumnId[]): StoredColumn[] {
  return wanted.map((id) => {
    const column = ids.indexOf(id);
    return column < table.schema.columns.length
      ? { column, type: table.schema.columns[column].type }
      : { column: ROW_REF_COLUMN, type: BIGINT };
  });
}

export function describeMatch(context: PlanContext, { index, used }: IndexMatch): string {
  const conjuncts = used.map(({ conjunct }) => conjunct);
  return `${index.name === undefined ? `${index.isPrimary ? 'primary' : 'unique'} key` : `index ${index.name}`} [${describeAll(context, conjuncts)}]`;
}

/** `, label [a, b]`, or nothing when there is none. */
export function describeList(context: PlanContext, label: string, exprs: readonly Expr[]): string {
  return exprs.length > 0 ? `, ${label} [${describeAll(context, exprs)}]` : '';
}

function keyRangesOf({ index, position, equalities, lower, upper }: IndexMatch): KeyRanges {
  const lists = equalities.map(({ values }) => values);
  return {
    index: position,
    isPrimary: index.isPrimary,
    equalities: lists,
    lower: lower && boundOf(lower),
    upper: upper && boundOf(upper),
  };
}

function findsOneRow({ index, equalities }: IndexMatch): boolean {
  return index.isUnique && equalities.filter(({ values }) => values.length === 1).length === index.columns.length;
}

function lowerPointLookup(
  builder: SpecBuilder,
  scan: ScanNode,
  match: IndexMatch,
  filter: readonly Expr[],
  needed: ReadonlySet<ColumnId>,
): Flow {
  const residual = withoutUsed(filter, match);
  const read = withColumnsOf(needed, residual);
  const layout = scan.ids.filter((id) => read.has(id));
  const lookup: AnySpec = {
    kind: 'pointLookup',
    title: `Lookup ${scan.table.schema.name} by ${describeMatch(builder.context, match)}`,
    table: scan.tablePosition,
    index: match.position,
    key: match.equalities.map(({ values }) => values[0]),
    columns: storedColumnsOf(scan, layout),
  };
  return new Flow(builder, () => lookup, layout).filter(residual);
}

/** A scan is two pipelines. Each conjunct, all of which read a column, runs at the cheapest level that is right. */
export function lowerTableScan(
  builder: SpecBuilder,
  scan: ScanNode,
  filter: readonly Expr[],
  needed: ReadonlySet<ColumnId>,
  inKeyOrder: boolean,
): Flow {
  const { context } = builder;
  const { pushdown } = context.request.settings;
  const { schema } = scan.table;
  const match = pushdown ? chooseKeyRanges(context, scan, filter) : undefined;
  if (match && findsOneRow(match) && !schema.partitioning)
    return lowerPointLookup(builder, scan, match, filter, needed);
  const conjuncts = inEvaluationOrder(match?.index.isPrimary ? withoutUsed(filter, match) : filter);
  const tabletKey = pushdown ? tabletKeyOf(scan, filter, MAX_KEY_RANGES) : undefined;
  const output = scan.ids.filter((id) => needed.has(id));
  const layout = [...withColumnsOf(new Set(output), conjuncts)];
  const runtimeFilters: RuntimeFilterSpec[] = [];
  const access: TableAccess = {
    slot: builder.newSlot(),
    table: scan.tablePosition,
    columns: storedColumnsOf(scan, layout),
    tabletKey: tabletKey?.map(({ values }) => values),
    keyRanges: match && keyRangesOf(match),
    conjuncts: conjuncts.map((conjunct) => inLayout(conjunct, layout)),
    terms: pushdown ? pushedTermsOf(context, conjuncts, layout) : [],
    runtimeFilters,
    order: inKeyOrder ? storedColumns(schema, primaryKeyOf(schema)?.columns ?? []) : undefined,
  };

  const tablets = describeList(context, 'tablets pruned by', tabletKey?.map(({ conjunct }) => conjunct) ?? []);
  const ranges = match ? `, key ranges on ${describeMatch(context, match)}` : '';
  const pushedIndexes = new Set(access.terms.flatMap((term) => term.conjuncts));
  const pushed = describeList(
    context,
    'pushed down',
    conjuncts.filter((_, index) => pushedIndexes.has(index)),
  );
  const residual = describeList(
    context,
    'residual',
    conjuncts.filter((_, index) => !pushedIndexes.has(index)),
  );
  const title = `Scan ${schema.name}${inKeyOrder ? ' in key order' : ''}${pushed}${residual}${describeEstimate(context, filtered(scan, filter))}`;
  const shared = { title, access, types: builder.typesOf(output), bufferSlot: builder.newSlot() };
  const after: number[] = [];
  const builds = new Set<number>();
  const source = (use: ScanUse): AnySpec => {
    const filters = describeList(
      context,
      'runtime filters',
      runtimeFilters.map(({ column }) => context.exprOf(scan.ids[column])),
    );
    const prepare: AnySpec = {
      kind: 'scanPrepare',
      title: `ScanPrepare ${schema.name}${tablets}${ranges}${filters}`,
      access,
      mayReorder: use.mayReorder,
    };
    after.push(new Flow(builder, () => prepare, [], [...builds]).end({ kind: 'noopSink', title: 'NoopSink' }));
    return { kind: 'tableScan', ...shared, ...use };
  };
  const flow = new Flow(builder, source, output, after);
  flow.onRuntimeFilter = (id, table, key, built) => {
    const column = scan.ids.indexOf(id);
    if (!schema.columns[column]) return;
    const index = schema.indexes.findIndex(({ columns }) => columns[0] === column);
    runtimeFilters.push({
      table,
      key,
      column,
      index: index < 0 ? undefined : { index, isPrimary: schema.indexes[index].isPrimary },
    });
    builds.add(built);
  };
  return flow;
}

export function lowerOtherSource(
  builder: SpecBuilder,
  node: Exclude<SourceNode, ScanNode>,
  needed: ReadonlySet<ColumnId>,
  filter: readonly Expr[] = [],
): Flow {
  const output = node.ids.filter((id) => needed.has(id));
  const columns = output.map((id) => node.ids.indexOf(id));
  const shared = { types: builder.typesOf(output), bufferSlot: builder.newSlot() };
  if (node.kind === 'input') {
    const { context } = builder;
    const conjuncts = context.request.settings.pushdown ? filter.filter((term) => columnsOf(term).size === 1) : [];
    const terms = pushedTermsOf(context, conjuncts, node.ids);
    return new Flow(
      builder,
      (use) => ({
        kind: 'inputScan',
        title: `Read ${node.name}`,
        input: node.input,
        columns,
        terms,
        ...shared,
        ...use,
      }),
      output,
    );
  }
  if (node.kind === 'values') {
    const rows = node.rows.map((row) => columns.map((column) => row[column]));
    return new Flow(builder, (use) => ({ kind: 'valuesScan', title: 'Values', rows, ...shared, ...use }), output);
  }
  const title = `Range ${describeAll(builder.context, node.args)}`;
  const slot = builder.newSlot();
  return new Flow(builder, (use) => ({ kind: 'rangeScan', title, args: node.args, slot, ...shared, ...use }), output);
}
