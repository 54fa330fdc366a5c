import { type Expr, isRowIndependent } from '../../expr/expr.js';
import { type ColumnId, type JoinNode, readsAny } from '../logical.js';
import { outputOf } from '../properties/columns.js';
import { isEquality } from '../properties/selectivity.js';

export interface HashKey {
  readonly conjunct: Expr;
  readonly left: Expr;
  readonly right: Expr;
  readonly matchesNull: boolean;
}

export interface HashKeys {
  readonly keys: readonly HashKey[];
  /** The one key is the join's `test`. */
  readonly isNullAware: boolean;
}

export function asKey(conjunct: Expr, isRight: (id: ColumnId) => boolean): HashKey | undefined {
  if (!isEquality(conjunct) || conjunct.args.some(isRowIndependent)) return undefined;
  const isLeft = (id: ColumnId): boolean => !isRight(id);
  const [left, right] = readsAny(conjunct.args[0], isRight) ? conjunct.args.toReversed() : conjunct.args;
  if (readsAny(left, isRight) || readsAny(right, isLeft)) return undefined;
  return { conjunct, left, right, matchesNull: conjunct.operator !== '=' };
}

/** The equalities between a join's two sides. */
export function hashKeysOf(
  { conditions, test }: Pick<JoinNode, 'conditions' | 'test'>,
  isRight: (id: ColumnId) => boolean,
): HashKeys {
  const tested = test && conditions.length === 0 ? asKey(test, isRight) : undefined;
  if (tested && !tested.matchesNull) return { keys: [tested], isNullAware: true };
  return { keys: conditions.flatMap((conjunct) => asKey(conjunct, isRight) ?? []), isNullAware: false };
}

export function hashKeysIn(join: JoinNode): HashKeys {
  const rightIds = outputOf(join.right);
  return hashKeysOf(join, (id) => rightIds.has(id));
}

/** Which side of a hash join fills the table, and which searches it. */
export function sidesOf({ method }: JoinNode): Readonly<Record<'build' | 'probe', 'left' | 'right'>> {
  return method === 'hashLeft' ? { build: 'left', probe: 'right' } : { build: 'right', probe: 'left' };
}
