import type { Expr } from '../../expr/expr.js';
import { isRowIndependent } from '../../expr/expr.js';
import type { IndexMatch, ScanAccess } from '../access/access-path.js';
import { chooseKeyRanges, MAX_KEY_RANGES, withoutUsed } from '../access/index-match.js';
import { pushedTermsOf } from '../access/pushed-terms.js';
import { tabletKeyOf } from '../access/tablet-key.js';
import type { LogicalNode, ScanNode } from '../logical.js';
import { mapChildren } from '../logical.js';
import type { PlanContext } from '../plan-context.js';

function findsOneRow({ index, equalities }: IndexMatch): boolean {
  return index.isUnique && equalities.filter(({ values }) => values.length === 1).length === index.columns.length;
}

/** Each conjunct, all of which read a column, runs at the cheapest level that is right. */
function chooseAccess(context: PlanContext, scan: ScanNode, filter: readonly Expr[]): ScanAccess {
  const keyRanges = chooseKeyRanges(context, scan, filter);
  if (keyRanges && findsOneRow(keyRanges) && !scan.table.schema.partitioning)
    return { keyRanges, isLookup: true, conjuncts: withoutUsed(filter, keyRanges), terms: [] };
  // The ranges of a secondary index may turn out too wide to use, so their conjuncts must still be tested.
  const conjuncts = keyRanges?.index.isPrimary ? withoutUsed(filter, keyRanges) : filter;
  const tabletKey = tabletKeyOf(scan, filter, MAX_KEY_RANGES);
  return { keyRanges, isLookup: false, tabletKey, conjuncts, terms: pushedTermsOf(context, conjuncts) };
}

/** Lets each scan answer the filter above it by an index, by pruning tablets, and by tests of its stored form. */
export function pushIntoScans(context: PlanContext, node: LogicalNode): LogicalNode {
  // The table that an index join searches is not scanned.
  if (node.kind === 'join' && node.probe) return { ...node, left: pushIntoScans(context, node.left) };
  if (node.kind === 'filter') {
    const { child } = node;
    const conjuncts = node.conjuncts.filter((conjunct) => !isRowIndependent(conjunct));
    if (child.kind === 'scan') return { ...node, child: { ...child, access: chooseAccess(context, child, conjuncts) } };
    if (child.kind === 'input') return { ...node, child: { ...child, terms: pushedTermsOf(context, conjuncts) } };
  }
  return mapChildren(node, (child) => pushIntoScans(context, child));
}
