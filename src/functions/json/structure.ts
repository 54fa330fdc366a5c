// A structure is JSON that describes a type: an object for a STRUCT, an array of one for a LIST, or a type's name.

import { MISSING_KEY, REPEATED_KEY } from '../../bindings/generated.js';
import { callExpr, constantExpr, type Expr } from '../../expr/expr.js';
import { fromJson, type JsonRules } from '../../expr/json/from-json.js';
import { parseType, unknownTypeMessage } from '../../sql/parse-type.js';
import { TokenCursor } from '../../sql/token-cursor.js';
import { MorselError } from '../../types/errors.js';
import { checkNestingDepth, listOf, structOf } from '../../types/nested-type.js';
import { JSON_TYPE, NULL_TYPE, type SqlType } from '../../types/sql-type.js';
import { doc } from '../entry.js';
import { always, type ScalarFunction, type ScalarOverload, scalar } from '../scalar/scalar-function.js';
import { isObject, type Node, NULL_NODE, onNodes, printNode } from './nodes.js';
import { valuesAt } from './stored-paths.js';

function scalarTypeOf(scalar: string): string {
  if (scalar[0] === '"') return 'VARCHAR';
  if (scalar === 'true' || scalar === 'false') return 'BOOLEAN';
  if (!/^-?\d{1,20}$/.test(scalar)) return 'DOUBLE';
  const value = BigInt(scalar);
  return BigInt.asUintN(64, value) === value ? 'UBIGINT' : BigInt.asIntN(64, value) === value ? 'BIGINT' : 'DOUBLE';
}

function commonTypeOf(types: ReadonlySet<string>): string {
  if (types.size < 2) return [...types][0] ?? 'NULL';
  if (types.has('VARCHAR') || types.has('BOOLEAN')) return 'JSON';
  return types.has('DOUBLE') ? 'DOUBLE' : 'HUGEINT';
}

/** The structure that all the nodes have. */
function structureOf(given: readonly Node[]): Node {
  const nodes = given.filter((node) => node !== NULL_NODE);
  if (nodes.every((node) => typeof node === 'string')) return `"${commonTypeOf(new Set(nodes.map(scalarTypeOf)))}"`;
  if (nodes.every((node) => Array.isArray(node))) return [structureOf(nodes.flat())];
  const byKey = new Map<string, Node[]>();
  for (const [key, value] of nodes.every(isObject) ? nodes.flatMap(({ members }) => members) : []) {
    if (!byKey.has(key)) byKey.set(key, []);
    byKey.get(key)?.push(value);
  }
  return byKey.size > 0 ? { members: Array.from(byKey, ([key, values]) => [key, structureOf(values)]) } : '"JSON"';
}

function malformed(problem: string): never {
  throw new MorselError('BINDER', `A JSON structure ${problem}`);
}

function typeNamed(name: string): SqlType {
  if (name.toUpperCase() === 'NULL') return NULL_TYPE;
  const cursor = new TokenCursor(name);
  const type = parseType(cursor);
  if ('shape' in type) throw new MorselError('BINDER', unknownTypeMessage(type.names[0].text));
  return cursor.token.kind === 'end' ? type : malformed('can have only a type in each string');
}

/** Each key has a mark before it. */
function typeOf(structure: unknown, depth: number): SqlType {
  checkNestingDepth(depth);
  if (typeof structure === 'string') return typeNamed(structure);
  if (Array.isArray(structure))
    return structure.length === 1 ? listOf(typeOf(structure[0], depth + 1)) : malformed('has one item in each array');
  const members = typeof structure === 'object' ? Object.entries(structure ?? {}) : [];
  if (members.length === 0) malformed('is made of the names of types, arrays, and objects with keys');
  return structOf(members.map(([key, value]) => ({ name: key.slice(1), type: typeOf(value, depth + 1) })));
}

/** An object would put the keys that are integers first, so each key gets a mark. */
function parseStructure(text: string): unknown {
  const marked = text.replace(/"((?:[^"\\]|\\.)*)"(\s*:)?|,(?=\s*[\]}])/g, (whole, inside, colon) =>
    colon ? `"_${inside}":` : whole === ',' ? '' : whole,
  );
  try {
    return JSON.parse(marked);
  } catch {
    return malformed('must be well-formed JSON');
  }
}

function bindTransform([json, structure]: readonly Expr[], name: string): Expr {
  if (structure.kind !== 'constant') malformed('must be a literal');
  if (structure.value === null) return constantExpr(null, NULL_TYPE);
  return callExpr(name, typeOf(parseStructure(String(structure.value)), 0), [json, structure]);
}

function transforming(rules: JsonRules): ScalarOverload[] {
  const run: ScalarOverload['run'] = (call) => call.give(fromJson(valuesAt(call, 0), call.type, rules));
  return [{ parameters: ['JSON', 'VARCHAR'], result: bindTransform, run, canFail: always }];
}

export const JSON_STRUCTURES: readonly ScalarFunction[] = [
  scalar(
    'json_structure',
    doc('The [structure](json.md#from-json-to-sql-types) of JSON.', `json_structure('{"a": [1, 2.5], "b": "x"}')`),
    [
      {
        parameters: ['JSON'],
        result: JSON_TYPE,
        run: onNodes((node: Node) => printNode(structureOf([node]))),
        canFail: always,
      },
    ],
  ),
  scalar(
    'from_json json_transform',
    doc(
      'JSON as the type that a structure describes. A part that does not convert is NULL.',
      `from_json('{"a": [1, "x"]}', '{"a": ["INTEGER"], "b": "DATE"}')`,
    ),
    transforming({ orNull: true, refusedKeys: 0 }),
  ),
  scalar(
    'from_json_strict json_transform_strict',
    doc('The same, but such a part is an error, as is a missing key.', `from_json_strict('[1, "2"]', '["INTEGER"]')`),
    transforming({ orNull: false, refusedKeys: MISSING_KEY | REPEATED_KEY }),
  ),
];
