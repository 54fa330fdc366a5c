import { caseWhen, conjunction } from '../../expr/conditions.js';
import { type Expr, isRowIndependent, isVolatile } from '../../expr/expr.js';
import { canFail } from '../../functions/properties.js';
import { sameExpr } from '../computed.js';
import { type ColumnId, type JoinNode, readsAny } from '../logical.js';
import { isInequality } from '../properties/selectivity.js';
import { boundsOfDifference } from './difference-bounds.js';

/** An inequality between a value of the side that builds, and one of the side that probes. */
export interface JoinBound {
  readonly conjunct: Expr;
  readonly build: Expr;
  readonly probe: Expr;
  /** The build value must be the lesser. */
  readonly isUpper: boolean;
  readonly isStrict: boolean;
}

export interface JoinRange {
  /** The rows are sorted by the first one's build value. A second is on another value, as an interval's other end is. */
  readonly bounds: readonly JoinBound[];
  /** This bounds the sorted value from the other side. */
  readonly end?: JoinBound;
}

/** The two operands of a comparison, with the one of the given side first, if each reads one side of the join. */
function operandsBySide(conjunct: Expr, isOfSide: (id: ColumnId) => boolean): readonly Expr[] | undefined {
  if (conjunct.kind !== 'compare' || conjunct.args.some(isRowIndependent) || isVolatile(conjunct)) return undefined;
  const [own, other] = readsAny(conjunct.args[0], isOfSide) ? conjunct.args : conjunct.args.toReversed();
  return readsAny(own, (id) => !isOfSide(id)) || readsAny(other, isOfSide) ? undefined : [own, other];
}

export function asBound(conjunct: Expr, isBuilt: (id: ColumnId) => boolean): JoinBound | undefined {
  if (!isInequality(conjunct)) return undefined;
  const [build, probe] = operandsBySide(conjunct, isBuilt) ?? [];
  if (!build) return undefined;
  const isUpper = conjunct.operator.startsWith('<') === (build === conjunct.args[0]);
  return { conjunct, build, probe, isUpper, isStrict: !conjunct.operator.endsWith('=') };
}

/** A bound is computed for every row, as a key is. So one that can fail is NULL where a condition on its side rejects the row. */
function guarded(value: Expr, conditions: readonly Expr[], isOther: (id: ColumnId) => boolean): Expr {
  const guards = conditions.filter((term) => !readsAny(term, isOther) && !isVolatile(term));
  return guards.length > 0 && canFail(value) ? caseWhen([{ when: conjunction('and', guards), result: value }]) : value;
}

/** The inequalities by which a join can search its build rows. */
export function rangeOf(
  { conditions }: Pick<JoinNode, 'conditions'>,
  isBuilt: (id: ColumnId) => boolean,
): JoinRange | undefined {
  const all = conditions
    .flatMap((conjunct) => [conjunct, ...boundsOfDifference(conjunct, conditions, isBuilt)])
    .flatMap((conjunct) => asBound(conjunct, isBuilt) ?? [])
    .map((bound) => ({
      ...bound,
      build: guarded(bound.build, conditions, (id) => !isBuilt(id)),
      probe: guarded(bound.probe, conditions, isBuilt),
    }));
  if (all.length === 0) return undefined;
  const endOf = (start: JoinBound): JoinBound | undefined =>
    all.find(({ build, isUpper }) => isUpper !== start.isUpper && sameExpr(build, start.build));
  const start = all.find(endOf) ?? all[0];
  const second = all.find(({ build }) => !sameExpr(build, start.build));
  return { bounds: second ? [start, second] : [start], end: endOf(start) };
}

export function boundsIn(range: JoinRange | undefined): readonly JoinBound[] {
  return range?.bounds.concat(range.end ?? []) ?? [];
}
