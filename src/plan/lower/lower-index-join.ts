import type { Expr } from '../../expr/expr.js';
import { mapLookup } from '../../storage/probe-batch.js';
import { boundOf } from '../access/index-match.js';
import type { ColumnId, JoinNode } from '../logical.js';
import { scanUnder } from '../logical.js';
import { type Flow, inLayout, type SpecBuilder, withColumnsOf } from './flow.js';
import { addJoin, exprsOfChecks, type Lower, pairChecksOf } from './lower-join.js';
import { describeMatch, storedColumnsOf } from './lower-scan.js';

/** The index nested loop and the merge join: the right side is a table, and has no pipeline. */
export function lowerIndexJoin(
  builder: SpecBuilder,
  join: JoinNode,
  needed: ReadonlySet<ColumnId>,
  lower: Lower,
): Flow {
  const { context } = builder;
  const { type, probe } = join;
  const scan = scanUnder(join.right);
  if (!probe || !scan || type === 'full') throw new Error('an index join has no index');
  const { match, residual, tabletKey } = probe;
  const checks = pairChecksOf(type, residual, join.test);
  const read = withColumnsOf(needed, exprsOfChecks(checks));
  const innerLayout = scan.ids.filter((id) => read.has(id));
  const outer = lower(
    join.left,
    withColumnsOf(
      read,
      match.used.map(({ values }) => values[0]),
    ),
  );

  const place = (expr: Expr): Expr => inLayout(expr, outer.layout);
  const lookup = {
    equalities: match.equalities.map(({ values }) => values[0]),
    lower: match.lower && boundOf(match.lower),
    upper: match.upper && boundOf(match.upper),
  };
  const method = join.method === 'merge' ? 'merge' : 'index';
  const batchRows = context.request.settings.join_batch_rows;
  const name =
    method === 'merge'
      ? `MergeJoin ${type}`
      : `IndexNestedLoopJoin ${type}, ${batchRows > 1 ? `batched by ${batchRows}` : 'unbatched'}`;
  const inner = {
    method,
    table: scan.tablePosition,
    index: match.position,
    lookup: mapLookup(lookup, place),
    tabletKey: tabletKey?.map(place),
    columns: storedColumnsOf(scan, innerLayout),
  } as const;

  const title = `${name}, ${scan.table.schema.name} by ${describeMatch(context, match)}`;
  return addJoin(builder, join, { title, outer, outcome: type, inner, innerLayout, ...checks }, needed);
}
