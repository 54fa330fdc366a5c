// A sequence is a list that is given by its length and a formula, so `unnest` need not store it.

import type { Evaluator } from '../../../expr/evaluator.js';
import { columnExpr, type Expr, replaceColumns } from '../../../expr/expr.js';
import type { Invocation } from '../../../expr/invocation.js';
import { listOf } from '../../../types/nested-type.js';
import { BIGINT, NULL_TYPE } from '../../../types/sql-type.js';
import { offsetsOfLengths, packLists, parentsOf, positionsOf } from '../../../wasm/lists.js';
import { applyLambda, lambdaCall } from '../lambda.js';
import { always, internalScalar, type ScalarFunction } from '../scalar-function.js';

export interface Sequence {
  /** A BIGINT. It is negative for an empty list too, and NULL for a NULL. */
  readonly length: Expr;
  /** Counted from 0, and below the length. */
  itemAt(position: Expr): Expr;
}

const LIST_OF = 'list of';
/** No column of a query has this id. */
const POSITION = -1;

export function listOfSequence({ length, itemAt }: Sequence): Expr {
  const body = itemAt(columnExpr(POSITION, BIGINT));
  return lambdaCall(LIST_OF, listOf(body.type), [length], { parameters: [POSITION], body });
}

/** Undoes `listOfSequence`, and gives nothing for any other list. */
export function sequenceOf(list: Expr): Sequence | undefined {
  if (list.kind !== 'call' || list.name !== LIST_OF) return undefined;
  const { args, body } = list;
  return { length: args[0], itemAt: (position) => replaceColumns(body as Expr, (index) => args[index] ?? position) };
}

function runSequence(call: Invocation, body: Evaluator): void {
  const { type, args, count, scratch } = call;
  const lists = offsetsOfLengths(args[0], count, scratch);
  const elements = applyLambda(call, body, parentsOf(lists, scratch), [positionsOf(lists, 0, scratch)]);
  call.give(packLists(type, { ...lists, elements }, args[0].validity, scratch));
}

export const SEQUENCE: ScalarFunction = {
  ...internalScalar(LIST_OF, [
    {
      parameters: ['BIGINT'],
      isVariadic: true,
      result: NULL_TYPE,
      start: (_, body) => (call) => runSequence(call, body as Evaluator),
      canFail: always,
    },
  ]),
  isStrict: false,
};
