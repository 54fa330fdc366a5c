import type { ColumnId, LogicalNode } from '../logical.js';
import type { PlanContext } from '../plan-context.js';
import { makeAntiJoins } from './anti-joins.js';
import { limitSorts, shareWindowSorts, useKeyOrder } from './avoid-sorts.js';
import { shareGroupings } from './common-groupings.js';
import { orderConjuncts } from './conjunct-order.js';
import { dealChunks } from './deal-chunks.js';
import { distinctFirst } from './distinct-first.js';
import { endEarly } from './early-ends.js';
import { pushAllFilters } from './filter-shared.js';
import { shareFirstSteps } from './grouping-sets.js';
import { computeOneSidedTerms } from './joins/one-sided-terms.js';
import { planJoins } from './joins/plan-joins.js';
import { markLargeGroupings } from './large-groupings.js';
import { markLeadingGroups } from './leading-groups.js';
import { shareLinearSums } from './linear-sums.js';
import { narrowOuterJoins } from './narrow-joins.js';
import { keyNestedValues } from './nested-keys.js';
import { sortForAggregates } from './ordered-aggregates.js';
import { groupPartitions } from './partition-aggregates.js';
import { limitWindows } from './partition-top-n.js';
import { preAggregate } from './pre-aggregate/pre-aggregate.js';
import { pruneColumns } from './prune-columns.js';
import { pushIntoScans } from './pushdown.js';
import { buildOnFixedSides, keepHashTables } from './recursive-builds.js';
import { reduceKeys } from './reduce-keys.js';
import { addRuntimeFilters } from './runtime-filters.js';
import { addScanCutoffs } from './scan-cutoffs.js';
import { makeSemiJoins } from './semi-joins.js';
import { inEachPlan, inlineShared } from './shared-plans.js';
import { simplifyPlan } from './simplify-plan.js';
import { readFieldColumns } from './struct-fields.js';
import { decorrelate } from './subquery/decorrelate.js';
import { compareWithExtremes } from './subquery/extremes.js';
import { makePlainMarks } from './subquery/plain-marks.js';
import { useSummaries } from './summaries.js';
import { breakTies } from './tie-breakers.js';
import { dropUnusedJoins } from './unused-joins.js';

/** `result` is the columns that are wanted of the root. */
type Rewrite = (context: PlanContext, root: LogicalNode, result: readonly ColumnId[]) => LogicalNode;

interface Pass {
  /** `SET name = false` turns it off, which changes at most the rows that a tie leaves open. */
  readonly name: string;
  readonly run: Rewrite;
  /** A required pass is no optimisation. The plan could not run without it, so it has no setting. */
  readonly isRequired?: boolean;
  /** The pass goes into shared plans by itself. Any other pass is run on each of them in turn. */
  readonly takesWholeStatement?: boolean;
}

/** Every decision about a plan is made here, in this order. */
export const PASSES: readonly Pass[] = [
  { name: 'decorrelate', run: decorrelate, isRequired: true, takesWholeStatement: true },
  { name: 'grouping_sets', run: shareFirstSteps },
  { name: 'inline_shared', run: inlineShared, takesWholeStatement: true },
  { name: 'simplify', run: simplifyPlan },
  { name: 'struct_fields', run: readFieldColumns },
  { name: 'narrow_joins', run: narrowOuterJoins },
  { name: 'push_filters', run: pushAllFilters, takesWholeStatement: true },
  { name: 'partition_top_n', run: limitWindows },
  // A filter passes through a grouping key, but not through the aggregate that replaces it.
  { name: 'reduce_keys', run: reduceKeys },
  // This pass is required so that a column which nothing reads cannot fail the statement.
  { name: 'prune_columns', run: pruneColumns, isRequired: true, takesWholeStatement: true },
  { name: 'partition_aggregates', run: groupPartitions },
  { name: 'early_ends', run: endEarly },
  { name: 'unused_joins', run: dropUnusedJoins },
  { name: 'anti_joins', run: makeAntiJoins },
  { name: 'plain_marks', run: makePlainMarks },
  { name: 'semi_joins', run: makeSemiJoins, takesWholeStatement: true },
  { name: 'extremes', run: compareWithExtremes },
  { name: 'linear_sums', run: shareLinearSums },
  { name: 'common_groupings', run: shareGroupings },
  { name: 'pre_aggregate', run: preAggregate },
  { name: 'join_order', run: planJoins },
  { name: 'one_sided_terms', run: computeOneSidedTerms },
  { name: 'recursive_builds', run: buildOnFixedSides },
  { name: 'distinct_first', run: distinctFirst },
  // The join order could disturb the order of the rows that this sorts.
  { name: 'ordered_aggregates', run: sortForAggregates, isRequired: true },
  // The passes before it make sorts and groupings of their own.
  { name: 'nested_keys', run: keyNestedValues, isRequired: true },
  { name: 'large_groupings', run: markLargeGroupings },
  { name: 'deal_chunks', run: dealChunks },
  { name: 'key_order', run: useKeyOrder },
  { name: 'window_order', run: shareWindowSorts },
  { name: 'tie_breakers', run: breakTies },
  { name: 'leading_groups', run: markLeadingGroups },
  { name: 'top_n', run: limitSorts },
  { name: 'conjunct_order', run: orderConjuncts, isRequired: true },
  { name: 'pushdown', run: pushIntoScans },
  { name: 'scan_cutoffs', run: addScanCutoffs },
  { name: 'runtime_filters', run: addRuntimeFilters },
  // This comes late because its scans do not give their table's rows, which the other passes take for granted.
  { name: 'summaries', run: useSummaries },
  // Runtime filters and cutoffs can make a side differ from round to round.
  { name: 'kept_tables', run: keepHashTables },
];

export const OPTIONAL_PASSES: readonly string[] = PASSES.flatMap(({ name, isRequired }) => (isRequired ? [] : name));

export function optimize(context: PlanContext, bound: LogicalNode, result: readonly ColumnId[]): LogicalNode {
  const { disabled_passes } = context.request.settings;
  let root = bound;
  for (const { name, run, isRequired, takesWholeStatement } of PASSES) {
    if (!isRequired && disabled_passes.includes(name)) continue;
    root = takesWholeStatement
      ? run(context, root, result)
      : inEachPlan(root, result, (node, ids) => run(context, node, ids));
  }
  return root;
}
