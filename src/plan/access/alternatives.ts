import { caseWhen, conjunction, isNull } from '../../expr/conditions.js';
import { constantExpr, type Expr, isVolatile } from '../../expr/expr.js';
import { canFail } from '../../functions/properties.js';
import { BOOLEAN } from '../../types/sql-type.js';
import { type ColumnId, conjunctsOf, type JoinNode, readsAny } from '../logical.js';
import { asKey, type HashKey } from './hash-keys.js';

/** Lists of keys, such that each pair of rows that counts in a join agrees in at least one list. */
export interface Alternatives {
  readonly lists: readonly (readonly HashKey[])[];
  /**
   * The lists come from the join's test. The first finds the pairs that make it TRUE, and the others the pairs that
   * make it NULL.
   */
  readonly isOfTest: boolean;
}

type IsRight = (id: ColumnId) => boolean;

const TRUE = constantExpr(1, BOOLEAN);
/** The table holds each row once for each alternative. */
const MAX_ALTERNATIVES = 8;

/** A term on one side becomes a key that is NULL where the term does not hold, and that every row of the other side has. */
function keyOfTerm(conjunct: Expr, isRight: IsRight): HashKey | undefined {
  const readsRight = readsAny(conjunct, isRight);
  if (readsRight && readsAny(conjunct, (id) => !isRight(id))) return asKey(conjunct, isRight);
  const gate = caseWhen([{ when: conjunct, result: TRUE }]);
  return { conjunct, left: readsRight ? TRUE : gate, right: readsRight ? gate : TRUE, matchesNull: false };
}

function branchesOf(condition: Expr): readonly Expr[] {
  if (condition.kind === 'or') return condition.args.flatMap(branchesOf);
  if (condition.kind !== 'in') return [condition];
  const [operand, ...list] = condition.args;
  return list.map((value) => ({ kind: 'compare', operator: '=', type: BOOLEAN, args: [operand, value] }));
}

function ofCondition(condition: Expr, isRight: IsRight): Alternatives | undefined {
  if ((condition.kind !== 'or' && condition.kind !== 'in') || isVolatile(condition)) return undefined;
  const branches = branchesOf(condition).map(conjunctsOf);
  if (branches.length > MAX_ALTERNATIVES) return undefined;
  // Keys are computed for every row, and as written an earlier term may keep a row from one that fails.
  const lists = branches.map((terms) =>
    terms.flatMap((term) => (canFail(term) ? [] : (keyOfTerm(term, isRight) ?? []))),
  );
  const hasEquality = lists.flat().some(({ left, right }) => left !== TRUE && right !== TRUE);
  return hasEquality && lists.every((list) => list.length > 0) ? { lists, isOfTest: false } : undefined;
}

/** The test of an `IN` is not FALSE only where all the equalities between its sides hold, or where one has a NULL. */
function ofTest(test: Expr, isRight: IsRight): Alternatives | undefined {
  const keys = conjunctsOf(test).flatMap((term) => asKey(term, isRight) ?? []);
  if (keys.length === 0 || isVolatile(test)) return undefined;
  const withNull = (side: 'left' | 'right'): HashKey[] => {
    const key = keyOfTerm(
      conjunction(
        'or',
        keys.map((key) => isNull(key[side])),
      ),
      isRight,
    );
    return key ? [key] : [];
  };
  return { lists: [keys, withNull('left'), withNull('right')], isOfTest: true };
}

/** The alternatives of a join's test, or of the first OR among its conditions that has keys in every branch. */
export function alternativesOf(
  { conditions, test }: Pick<JoinNode, 'conditions' | 'test'>,
  isRight: IsRight,
): Alternatives | undefined {
  return (test && ofTest(test, isRight)) ?? conditions.flatMap((condition) => ofCondition(condition, isRight) ?? [])[0];
}
