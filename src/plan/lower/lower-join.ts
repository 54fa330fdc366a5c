import { compare } from '../../expr/conditions.js';
import { constantExpr, type Expr } from '../../expr/expr.js';
import type { JoinSpec, OuterOutcome } from '../../operators/join/join-spec.js';
import { BOOLEAN } from '../../types/sql-type.js';
import type { ColumnId, JoinNode, LogicalNode } from '../logical.js';
import { describeEstimate } from '../properties/row-count.js';
import { type Flow, inLayout, type SpecBuilder } from './flow.js';
import { describeList } from './lower-scan.js';

export type Lower = (node: LogicalNode, needed: ReadonlySet<ColumnId>) => Flow;

/** A join as one method has prepared it. */
export interface JoinParts {
  readonly title: string;
  readonly outer: Flow;
  readonly outcome: OuterOutcome;
  readonly inner: JoinSpec['inner'];
  readonly innerLayout: readonly ColumnId[];
  readonly conditions: readonly Expr[];
  readonly test?: Expr;
}

/** What is left to check pair by pair. To an anti join, a test that is NULL counts as much as one that is TRUE. */
export function pairChecksOf(
  type: JoinNode['type'],
  residual: readonly Expr[],
  test: Expr | undefined,
): Pick<JoinParts, 'conditions' | 'test'> {
  if (!test || type === 'mark') return { conditions: residual, test };
  return { conditions: [...residual, compare('IS DISTINCT FROM', test, constantExpr(0, BOOLEAN))] };
}

export function exprsOfChecks({ conditions, test }: Pick<JoinParts, 'conditions' | 'test'>): readonly Expr[] {
  return test ? [...conditions, test] : conditions;
}

/** The outer side's pipeline goes on through the join. */
export function addJoin(builder: SpecBuilder, join: JoinNode, parts: JoinParts, needed: ReadonlySet<ColumnId>): Flow {
  const { context } = builder;
  const { outer, outcome, inner, innerLayout, conditions, test } = parts;
  const pairLayout = [...outer.layout, ...innerLayout];
  const available = (outcome === 'mark' ? outer.layout : pairLayout).concat(join.mark ?? []);
  const output = available.filter((id) => needed.has(id));
  const spec: JoinSpec = {
    kind: 'join',
    title: parts.title + describeList(context, 'conditions', exprsOfChecks(parts)) + describeEstimate(context, join),
    outcome,
    inner,
    outerTypes: builder.typesOf(outer.layout),
    conditions: conditions.map((condition) => inLayout(condition, pairLayout)),
    test: test && inLayout(test, pairLayout),
    subject: join.subject,
    output: output.map((id) => available.indexOf(id)),
  };
  outer.feedsCostlyJoin ||= join.isCostly === true;
  return outer.add(spec, output);
}
