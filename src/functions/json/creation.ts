import { castTo } from '../../expr/coercion.js';
import { callExpr, type Expr } from '../../expr/expr.js';
import type { Invocation } from '../../expr/invocation.js';
import { toJson, toJsonStrings } from '../../expr/json/to-json.js';
import { MorselError } from '../../types/errors.js';
import { isNullType, isText, JSON_TYPE, typeText, VARCHAR } from '../../types/sql-type.js';
import { joinJson } from '../../wasm/json-text.js';
import { listsOfRows } from '../../wasm/lists.js';
import { withoutNeedlessValidity } from '../../wasm/vector-operations.js';
import { doc } from '../entry.js';
import { always, LENIENT, type ScalarFunction, scalar } from '../scalar/scalar-function.js';

export function toJsonExpr(value: Expr): Expr {
  return callExpr('to_json', JSON_TYPE, [value]);
}

export function objectExpr(args: readonly Expr[]): Expr {
  if (args.length % 2) throw new MorselError('BINDER', 'json_object takes a value after each key');
  const keyOf = (key: Expr): Expr => {
    if (isText(key.type) || isNullType(key.type)) return castTo(key, VARCHAR);
    throw new MorselError(
      'BINDER',
      `A key of json_object cannot be of type ${typeText(key.type)}: add an explicit cast`,
    );
  };
  return callExpr(
    'json_object',
    JSON_TYPE,
    args.map((arg, position) => (position % 2 ? arg : keyOf(arg))),
  );
}

function runArray(call: Invocation): void {
  const { args, count, scratch } = call;
  const elements = args.map((arg) => toJson(arg, count, scratch));
  call.give(joinJson(listsOfRows(JSON_TYPE, elements, count, scratch), undefined, 0, scratch));
}

function runObject(call: Invocation): void {
  const { args, count, scratch } = call;
  const [keys, values] = [toJsonStrings, toJson].map((convert, side) => {
    const converted = args.filter((_, position) => position % 2 === side).map((arg) => convert(arg, count, scratch));
    return listsOfRows(JSON_TYPE, converted, count, scratch);
  });
  if (withoutNeedlessValidity(keys.elements, keys.elementCount, scratch.heap).validity)
    throw new MorselError('CONVERSION', 'A key of a JSON object cannot be NULL');
  call.give(joinJson(values, keys.elements, 0, scratch));
}

export const JSON_CREATION: readonly ScalarFunction[] = [
  scalar(
    'to_json json_quote',
    doc('A value as JSON. Text becomes a string, where a cast would read it.', "to_json({a: [1, NULL], b: 'x'})"),
    [
      {
        parameters: ['ANY'],
        result: JSON_TYPE,
        run: (call) => call.give(toJson(call.args[0], call.count, call.scratch)),
      },
    ],
  ),
  scalar('array_to_json', doc('A list as a JSON array.', 'array_to_json([1, 2])'), [
    { parameters: ['LIST'], result: ([list]) => toJsonExpr(list) },
  ]),
  scalar('row_to_json', doc('A struct as a JSON object.', 'row_to_json({a: 1})'), [
    { parameters: ['STRUCT'], result: ([struct]) => toJsonExpr(struct) },
  ]),
  scalar(
    'json_array',
    doc('An array of the arguments.', "json_array(1, NULL, 'x')"),
    [{ parameters: [], isVariadic: true, result: JSON_TYPE, run: runArray }],
    LENIENT,
  ),
  scalar(
    'json_object',
    doc('An object of keys and values in turn.', "json_object('a', 1, 'b', [2, 3])"),
    [{ parameters: [], isVariadic: true, result: objectExpr, run: runObject, canFail: always }],
    LENIENT,
  ),
];
