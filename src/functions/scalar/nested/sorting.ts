import { caseWhen } from '../../../expr/conditions.js';
import { callExpr, constantExpr, type Expr, isRowIndependent } from '../../../expr/expr.js';
import type { Invocation } from '../../../expr/invocation.js';
import { MorselError } from '../../../types/errors.js';
import { listOf } from '../../../types/nested-type.js';
import { BIGINT, VARCHAR } from '../../../types/sql-type.js';
import type { Value } from '../../../types/value.js';
import { type ElementOrder, sortedByKeys } from '../../../wasm/list-order.js';
import { packLists, positionsOf, unpackLists } from '../../../wasm/lists.js';
import { readValue } from '../../../wasm/values.js';
import { doc } from '../../entry.js';
import { call } from '../call.js';
import {
  type ScalarFunction,
  type ScalarOverload,
  type ScalarParameter,
  scalar,
  type Written,
} from '../scalar-function.js';

const [ASCENDING, DESCENDING, NULLS_FIRST, NULLS_LAST] = ['ASC', 'DESC', 'NULLS FIRST', 'NULLS LAST'].map((text) =>
  constantExpr(text, VARCHAR),
);

/** A NULL makes the result NULL, so any order will do for it. */
function orderOf([direction, nulls]: readonly Value[]): ElementOrder {
  const directionMatch = /^(?:asc|(desc))(?:ending)?$/i.exec(String(direction ?? 'asc'));
  if (!directionMatch) throw new MorselError('BINDER', `The order must be ASC or DESC, and is "${direction}"`);
  const nullsMatch = /^nulls[ _](?:last|(first))$/i.exec(String(nulls ?? 'nulls last'));
  if (!nullsMatch)
    throw new MorselError('BINDER', `The place of NULLs must be NULLS FIRST or NULLS LAST, and is "${nulls}"`);
  return { descending: !!directionMatch[1], nullsFirst: !!nullsMatch[1] };
}

/** The default place of NULLs may depend on the direction. */
function withDefaults([direction, nulls]: readonly Expr[], { directionOf = (order) => order }: Written): Expr[] {
  const defaults = optionsOf(directionOf({}));
  if (!direction) return defaults;
  const [up, down] = [false, true].map((descending) => optionsOf(directionOf({ descending }))[1]);
  if (nulls || up === down) return [direction, nulls ?? up];
  const when = call('starts_with', [call('upper', [direction]), DESCENDING]);
  return [direction, caseWhen([{ when, result: down }], up)];
}

function bindSort(name: string, [list, ...given]: readonly Expr[], written: Written = {}): Expr {
  const options = withDefaults(given, written);
  if (!options.every(isRowIndependent)) throw new MorselError('BINDER', 'The order must be the same for all lists');
  orderOf(options.map((option) => (option.kind === 'constant' ? option.value : null)));
  return callExpr(name, name === 'list_sort' ? list.type : listOf(BIGINT), [list, ...options]);
}

function optionsOf({ descending, nullsFirst }: ElementOrder): Expr[] {
  return [descending ? DESCENDING : ASCENDING, nullsFirst ? NULLS_FIRST : NULLS_LAST];
}

export function sortedList(list: Expr, order: ElementOrder = {}): Expr {
  return bindSort('list_sort', [list, ...optionsOf(order)]);
}

const SIGNATURES: readonly (readonly ScalarParameter[])[] = [
  ['LIST'],
  ['LIST', 'VARCHAR'],
  ['LIST', 'VARCHAR', 'VARCHAR'],
];

function sorting(name: 'list_sort' | 'list_grade_up'): ScalarOverload[] {
  const run = (call: Invocation): void => {
    const { type, args, validity, count, scratch } = call;
    const lists = unpackLists(args[0], count, scratch);
    const order = orderOf(args.slice(1).map((option) => readValue(scratch.heap, option, 0)));
    const elements = name === 'list_sort' ? lists.elements : positionsOf(lists, 1, scratch);
    call.give(packLists(type, sortedByKeys({ ...lists, elements }, lists.elements, order, scratch), validity, scratch));
  };
  const canFail = ({ args }: Expr): boolean => args.slice(1).some(({ kind }) => kind !== 'constant');
  return SIGNATURES.map((parameters) => ({
    parameters,
    result: (args, _, written) => bindSort(name, args, written),
    run,
    canFail,
  }));
}

export const SORTING: readonly ScalarFunction[] = [
  scalar(
    'list_sort array_sort',
    doc("Sorted `'ASC'` or `'DESC'`, with `'NULLS LAST'` or `'NULLS FIRST'`.", "list_sort([4, NULL, 5], 'DESC')"),
    sorting('list_sort'),
  ),
  scalar(
    'list_reverse_sort array_reverse_sort',
    doc("`list_sort` with `'DESC'`.", "list_reverse_sort([4, NULL, 5], 'NULLS FIRST')"),
    SIGNATURES.slice(0, 2).map((parameters) => ({
      parameters,
      result: ([list, ...nulls], _, written) =>
        bindSort('list_sort', [list, written.directionOf?.({}).descending ? ASCENDING : DESCENDING, ...nulls], written),
    })),
  ),
  scalar(
    'list_grade_up array_grade_up grade_up',
    doc('The positions of the elements, in the order that `list_sort` gives them.', 'list_grade_up([6, 4, 5])'),
    sorting('list_grade_up'),
  ),
];
