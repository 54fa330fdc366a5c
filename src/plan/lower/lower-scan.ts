import type { Expr } from '../../expr/expr.js';
import type { AnySpec } from '../../operators/registry.js';
import type { ScanCutoffSpec } from '../../operators/scan/scan-cutoff.js';
import type { ScanUse } from '../../operators/scan/scan-operator.js';
import type { KeyRanges, PushedTerm, RuntimeFilterSpec, TableAccess } from '../../operators/scan/table-access.js';
import type { Seal } from '../../pipeline/operator.js';
import { allStoredColumns, primaryKeyOf, storedColumns } from '../../storage/schema.js';
import { ROW_REF_COLUMN, type StoredColumn } from '../../storage/stored-rows.js';
import { BIGINT } from '../../types/sql-type.js';
import type { ColumnTerm, IndexMatch, ScanAccess } from '../access/access-path.js';
import { boundOf } from '../access/index-match.js';
import { describeAll } from '../describe.js';
import type { ColumnId, InputNode, ScanNode, SourceNode } from '../logical.js';
import { filtered, rowRefOf } from '../logical.js';
import type { PlanContext } from '../plan-context.js';
import { describeEstimate } from '../properties/row-count.js';
import { Flow, inLayout, type SpecBuilder, withColumnsOf } from './flow.js';

export function storedColumnsOf({ table, ids }: ScanNode, wanted: readonly ColumnId[]): StoredColumn[] {
  const columns = allStoredColumns(table.schema);
  return wanted.map((id) => columns[ids.indexOf(id)] ?? { column: ROW_REF_COLUMN, type: BIGINT });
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

function lowerPointLookup(
  builder: SpecBuilder,
  scan: ScanNode,
  match: IndexMatch,
  residual: readonly Expr[],
  needed: ReadonlySet<ColumnId>,
): Flow {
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

/** The terms, for chunks with these columns. They name their conjuncts by position among `conjuncts`. */
function placeTerms(
  terms: readonly ColumnTerm[],
  layout: readonly ColumnId[],
  conjuncts: readonly Expr[],
): PushedTerm[] {
  return terms.map(({ id, test, conjuncts: own }) => ({
    position: layout.indexOf(id),
    test,
    conjuncts: own.map((conjunct) => conjuncts.indexOf(conjunct)),
  }));
}

/** A scan is two pipelines: one prepares its morsels, and the other reads them. Each conjunct reads a column. */
export function lowerTableScan(
  builder: SpecBuilder,
  scan: ScanNode,
  filter: readonly Expr[],
  needed: ReadonlySet<ColumnId>,
): Flow {
  const { context } = builder;
  const {
    table: { schema },
    isInKeyOrder,
    summary,
    cutoff,
  } = scan;
  if (summary === 'rowCount') return lowerRowCount(builder, scan);
  const chosen: ScanAccess = scan.access ?? { isLookup: false, conjuncts: filter, terms: [] };
  const { keyRanges: match, tabletKey, conjuncts } = chosen;
  if (match && chosen.isLookup) return lowerPointLookup(builder, scan, match, conjuncts, needed);
  const output = scan.ids.filter((id) => needed.has(id));
  const layout = [...withColumnsOf(new Set(output), conjuncts)];
  const builds = new Set<number>();
  const runtimeFilters = runtimeFiltersOf(builder, scan, scan.ids, builds);
  const access: TableAccess = {
    slot: builder.newSlot(),
    table: scan.tablePosition,
    columns: storedColumnsOf(scan, layout),
    tabletKey: tabletKey?.map(({ values }) => values),
    keyRanges: match && keyRangesOf(match),
    conjuncts: conjuncts.map((conjunct) => inLayout(conjunct, layout)),
    terms: placeTerms(chosen.terms, layout, conjuncts),
    runtimeFilters,
    cutoff: cutoffOf(builder, scan, scan.ids),
    extremesOf: summary && storedColumnsOf(scan, summary.extremesOf),
    order: isInKeyOrder ? storedColumns(schema, primaryKeyOf(schema)?.columns ?? []) : undefined,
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
  const title = `Scan ${schema.name}${isInKeyOrder ? ' in key order' : ''}${summary ? ' for its extremes' : ''}${pushed}${residual}${describeEstimate(context, filtered(scan, filter))}${describeCutoff(context, scan)}`;
  const shared = { title, access, types: builder.typesOf(output), bufferSlot: builder.newSlot() };
  const after: number[] = [];
  const source = (use: ScanUse): AnySpec => {
    const filters = describeRuntimeFilters(context, scan);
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
  flow.isBackward = cutoff?.isBackward === true;
  return flow;
}

function lowerRowCount(builder: SpecBuilder, scan: ScanNode): Flow {
  const title = `RowCount ${scan.table.schema.name}`;
  const spec = { title, table: scan.tablePosition, types: [BIGINT], bufferSlot: builder.newSlot() };
  return new Flow(builder, (use) => ({ kind: 'rowCountScan', ...spec, ...use }), [rowRefOf(scan)]);
}

/** Adds the pipelines that the filters wait for to `builds`. */
function runtimeFiltersOf(
  builder: SpecBuilder,
  scan: ScanNode | InputNode,
  layout: readonly ColumnId[],
  builds: Set<number>,
): RuntimeFilterSpec[] {
  const indexes = scan.kind === 'scan' ? scan.table.schema.indexes : [];
  return (scan.runtimeFilters ?? []).map(({ id, filter, index }) => {
    const source = builder.runtimeFilters.get(filter);
    if (!source) throw new Error('a scan has the runtime filter of no join above it');
    builds.add(source.built);
    return {
      table: source.table,
      key: filter.key,
      column: layout.indexOf(id),
      index: index === undefined ? undefined : { index, isPrimary: indexes[index].isPrimary },
    };
  });
}

function cutoffOf(
  builder: SpecBuilder,
  { cutoff }: ScanNode | InputNode,
  layout: readonly ColumnId[],
): ScanCutoffSpec | undefined {
  if (!cutoff) return undefined;
  const { key, isBackward } = cutoff;
  return { slot: builder.slotOf(cutoff), column: layout.indexOf(key.id), nullsFirst: key.nullsFirst, isBackward };
}

function describeCutoff(context: PlanContext, { cutoff }: ScanNode | InputNode): string {
  return cutoff ? `${cutoff.isBackward ? ', backward' : ''}, cut off by ${context.columns[cutoff.key.id].name}` : '';
}

function describeRuntimeFilters(context: PlanContext, { runtimeFilters = [] }: ScanNode | InputNode): string {
  return describeList(
    context,
    'runtime filters',
    runtimeFilters.map(({ id }) => context.exprOf(id)),
  );
}

/** Each conjunct reads a column. */
export function lowerParquetScan(
  builder: SpecBuilder,
  node: InputNode,
  conjuncts: readonly Expr[],
  needed: ReadonlySet<ColumnId>,
): Flow {
  const { context } = builder;
  const { ids, cutoff } = node;
  const output = ids.filter((id) => needed.has(id));
  const keys = [...(node.runtimeFilters ?? []), ...(cutoff ? [cutoff.key] : [])].map(({ id }) => id);
  const layout = [...withColumnsOf(new Set([...output, ...keys]), conjuncts)];
  const builds = new Set<number>();
  const spec = {
    title: `Read ${node.name}${describeList(context, 'pushed down', conjuncts)}${describeRuntimeFilters(context, node)}${describeCutoff(context, node)}`,
    input: node.input,
    slot: builder.newSlot(),
    bufferSlot: builder.newSlot(),
    types: builder.typesOf(output),
    columns: layout.map((id) => ids.indexOf(id)),
    columnTypes: builder.typesOf(layout),
    conjuncts: conjuncts.map((conjunct) => inLayout(conjunct, layout)),
    terms: placeTerms(node.terms ?? [], layout, conjuncts),
    runtimeFilters: runtimeFiltersOf(builder, node, layout, builds),
    cutoff: cutoffOf(builder, node, layout),
  };
  const flow = new Flow(builder, (use) => ({ kind: 'parquetScan', ...spec, ...use }), output, [...builds]);
  flow.isBackward = cutoff?.isBackward === true;
  return flow;
}

/** How each sealed view is lowered. Its plan is kept apart from its node, where no pass can look into it. */
export const sealedViews: WeakMap<
  Seal,
  (builder: SpecBuilder, ids: readonly ColumnId[], needed: ReadonlySet<ColumnId>) => Flow
> = new WeakMap();

export function lowerOtherSource(
  builder: SpecBuilder,
  node: Exclude<SourceNode, ScanNode>,
  needed: ReadonlySet<ColumnId>,
  filter: readonly Expr[] = [],
): Flow {
  const lowerSealed = node.kind === 'input' && node.sealed && !builder.isOutline && sealedViews.get(node.sealed);
  if (lowerSealed) return lowerSealed(builder, node.ids, needed);
  const output = node.ids.filter((id) => needed.has(id));
  const columns = output.map((id) => node.ids.indexOf(id));
  const shared = { types: builder.typesOf(output), bufferSlot: builder.newSlot() };
  if (node.kind === 'input') {
    const terms = placeTerms(node.terms ?? [], node.ids, filter);
    const conjuncts = node.terms ? filter.map((conjunct) => inLayout(conjunct, output)) : [];
    return new Flow(
      builder,
      (use) => ({
        kind: 'inputScan',
        title: `Read ${node.name}`,
        input: node.input,
        columns,
        conjuncts,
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
