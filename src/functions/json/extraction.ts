// The functions that say something of the value at a path. Each takes a path, an index, a list of paths or a path with
// wildcards, and gives a list for the last two.

import { JsonKind } from '../../bindings/generated.js';
import { callExpr, constantExpr, type Expr, isRowIndependent } from '../../expr/expr.js';
import type { Invocation } from '../../expr/invocation.js';
import { TEXT_TO_JSON } from '../../expr/json/check.js';
import { asList } from '../../expr/nested.js';
import { MorselError } from '../../types/errors.js';
import { listOf } from '../../types/nested-type.js';
import type { ListType, SqlType } from '../../types/sql-type.js';
import { BIGINT, BOOLEAN, JSON_TYPE, sameType, VARCHAR } from '../../types/sql-type.js';
import { CONTAINERS, type JsonValues, NOT_NULL, OBJECTS, PRESENT, repeatPath } from '../../wasm/json-values.js';
import { listsOfRows, packLists } from '../../wasm/lists.js';
import type { Scratch } from '../../wasm/scratch.js';
import { Selection } from '../../wasm/selection.js';
import { readValue, vectorOf } from '../../wasm/values.js';
import { FlatVector } from '../../wasm/vector.js';
import { doc } from '../entry.js';
import { type ScalarFunction, type ScalarOverload, scalar } from '../scalar/scalar-function.js';
import { isWildcard, parsePath, plainSteps } from './path.js';
import { pathsOf, valuesAt } from './stored-paths.js';
import { matchPath } from './wildcards.js';

type Reader = (values: JsonValues) => FlatVector;

/** The names of the kinds, as `json_type` gives them. */
export const KIND_NAMES: Readonly<Record<JsonKind, string | null>> = {
  [JsonKind.None]: null,
  [JsonKind.Null]: 'NULL',
  [JsonKind.Boolean]: 'BOOLEAN',
  [JsonKind.Unsigned]: 'UBIGINT',
  [JsonKind.Negative]: 'BIGINT',
  [JsonKind.Wide]: 'DOUBLE',
  [JsonKind.Real]: 'DOUBLE',
  [JsonKind.String]: 'VARCHAR',
  [JsonKind.Array]: 'ARRAY',
  [JsonKind.Object]: 'OBJECT',
};

export function readKindNames({ kinds, count, scratch }: JsonValues): FlatVector {
  return vectorOf(scratch, VARCHAR, Object.values(KIND_NAMES))
    .select(new Selection(kinds, count, scratch))
    .flat();
}

export function readAtoms(values: JsonValues): FlatVector {
  return values.json(NOT_NULL & ~CONTAINERS);
}

/** Whether each row is not NULL. */
function presenceOf({ validity }: FlatVector, count: number, scratch: Scratch): FlatVector {
  const out = scratch.allocate(count * 4);
  scratch.heap.kernels.maskToBooleans(validity, true, count, out);
  return new FlatVector(BOOLEAN, out, 0);
}

function readKeys(values: JsonValues): FlatVector {
  const children = values.children(OBJECTS);
  const keys = { ...children, elements: children.keys.text() };
  return packLists(listOf(VARCHAR), keys, values.only(PRESENT).validity, values.scratch);
}

function readLengths(values: JsonValues): FlatVector {
  const { views, count, scratch } = values;
  const lengths = scratch.allocate(count * 8);
  scratch.heap.kernels.measureJsonArrays(views, count, lengths);
  return new FlatVector(BIGINT, lengths, values.only(PRESENT).validity);
}

function literalOf(path: Expr): string | undefined {
  return path.kind === 'constant' && typeof path.value === 'string' ? path.value : undefined;
}

function runOnPath(call: Invocation, read: Reader): void {
  const { data, validity } = read(valuesAt(call, pathsOf(call, plainSteps)));
  // Only `json_exists` has a value where its arguments have none, and it gives no NULL of its own.
  call.give(new FlatVector(call.type, data, validity || call.validity));
}

function runOnList(call: Invocation, read: Reader): void {
  const { type, args, validity, count, scratch } = call;
  const paths = (readValue(scratch.heap, args[1], 0) ?? []) as readonly (string | null)[];
  const results = paths.map((path) => {
    if (path === null) throw new MorselError('CONVERSION', 'A list of JSON paths cannot hold NULL');
    return read(valuesAt(call, repeatPath(plainSteps(path), count, scratch)));
  });
  call.give(packLists(type, listsOfRows((type as ListType).element, results, count, scratch), validity, scratch));
}

function runOnWildcards(call: Invocation, read: Reader): void {
  const { type, expr, validity, scratch } = call;
  const matches = matchPath(valuesAt(call, 0), parsePath(literalOf(expr.args[1]) as string, 'BINDER'));
  call.give(packLists(type, { ...matches, elements: read(matches.values) }, validity, scratch));
}

/** The overloads of a function for which `read` gives a value of `type` from a JSON value. */
function atPaths(type: SqlType, read: Reader): ScalarOverload[] {
  const run = (call: Invocation): void => {
    (sameType(call.type, type) ? runOnPath : runOnWildcards)(call, read);
  };
  const bindText = (args: readonly Expr[], name: string): Expr => {
    const hasWildcard = parsePath(literalOf(args[1]) ?? '', 'BINDER').some(isWildcard);
    return callExpr(name, hasWildcard ? listOf(type) : type, args);
  };
  const bindList = ([json, paths]: readonly Expr[], name: string): Expr => {
    if (!isRowIndependent(paths)) throw new MorselError('BINDER', 'A list of JSON paths must be the same for all rows');
    return callExpr(name, listOf(type), [json, asList(paths, VARCHAR)]);
  };
  const canFail = (call: Expr): boolean => literalOf(call.args[1]) === undefined || !sameType(call.type, type);
  return [
    { parameters: ['JSON', 'VARCHAR'], result: bindText, run, canFail },
    { parameters: ['JSON', 'BIGINT'], result: type, run },
    { parameters: ['JSON', 'LIST'], result: bindList, run: (call) => runOnList(call, read), canFail },
  ];
}

/** The same overloads, and one more that takes no path. */
function atRootOrPaths(type: SqlType, read: Reader): ScalarOverload[] {
  return [
    { parameters: ['JSON'], result: type, run: (call) => call.give(read(valuesAt(call, 0))) },
    ...atPaths(type, read),
  ];
}

function runValid(call: Invocation): void {
  const { args, count, scratch } = call;
  call.out = presenceOf(TEXT_TO_JSON.run(args[0], JSON_TYPE, true, count, scratch).vector, count, scratch).data;
}

const AS_JSON = atPaths(JSON_TYPE, (values) => values.json());
const AS_TEXT = atPaths(VARCHAR, (values) => values.text());
const ROOT = constantExpr('$', VARCHAR);

export const JSON_EXTRACTION: readonly ScalarFunction[] = [
  scalar(
    'json_extract json_extract_path',
    doc('The JSON at a [path](json.md#paths).', `json_extract('{"a": [1, "x"]}', '$.a[1]')`),
    AS_JSON,
  ),
  scalar('->', doc('The same.', `'{"a": [1, "x"]}' -> 'a' -> 1`), AS_JSON),
  scalar(
    'json_extract_string json_extract_path_text',
    doc(
      'The same as text, where a string has no quotes and `null` is NULL.',
      `json_extract_string('{"a": [1, "x"]}', '$.a[1]')`,
    ),
    AS_TEXT,
  ),
  scalar('->>', doc('The same.', `'{"a": [1, "x"]}' -> 'a' ->> 1`), AS_TEXT),
  scalar(
    'json_value',
    doc('The JSON at a path, if it is a string, a number or a boolean.', `json_value('{"a": 1, "b": [2]}', 'a')`),
    atPaths(VARCHAR, readAtoms),
  ),
  scalar(
    'json_exists',
    doc('Whether anything is at a path, even `null`.', `json_exists('{"a": null}', '$.a')`),
    atPaths(BOOLEAN, (values) => presenceOf(values.only(PRESENT), values.count, values.scratch)),
  ),
  scalar(
    'json_type',
    doc('OBJECT, ARRAY, VARCHAR, UBIGINT, BIGINT, DOUBLE, BOOLEAN or NULL, as text.', `json_type('{"a": -1}', 'a')`),
    atRootOrPaths(VARCHAR, readKindNames),
  ),
  scalar(
    'json_keys',
    doc('The keys of an object. Other values have none.', `json_keys('{"b": 1, "a": 2}')`),
    atRootOrPaths(listOf(VARCHAR), readKeys),
  ),
  scalar(
    'json_array_length',
    doc('The number of elements of an array, or 0 for another value.', "json_array_length('[1, [2, 3]]')"),
    atRootOrPaths(BIGINT, readLengths),
  ),
  scalar('json', doc('The same JSON without white space.', `json(' {"a": [1, 2]} ')`), [
    { parameters: ['JSON'], result: ([json]) => callExpr('json_extract', JSON_TYPE, [json, ROOT]) },
  ]),
  scalar('json_valid', doc('Whether text is JSON.', `json_valid('{"a": }')`), [
    { parameters: ['VARCHAR'], result: BOOLEAN, run: runValid },
  ]),
];
