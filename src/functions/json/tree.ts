// `json_each` and `json_tree`. Each is a list of structs, which the binder unnests.

import { JsonTreeLayout } from '../../bindings/generated.js';
import { constantExpr, type Expr } from '../../expr/expr.js';
import type { Invocation } from '../../expr/invocation.js';
import { MorselError } from '../../types/errors.js';
import { listOf, MAX_NESTING_DEPTH, structOf } from '../../types/nested-type.js';
import { BIGINT, JSON_TYPE, VARCHAR, widthOf } from '../../types/sql-type.js';
import type { Pointer } from '../../wasm/heap.js';
import { withOutput } from '../../wasm/json-text.js';
import { JsonValues } from '../../wasm/json-values.js';
import { allocateOffsets, packLists, type UnpackedLists } from '../../wasm/lists.js';
import { bitmapBytes } from '../../wasm/scratch.js';
import { packStructs } from '../../wasm/structs.js';
import { FlatVector } from '../../wasm/vector.js';
import type { FunctionEntry } from '../catalog.js';
import { type Doc, doc } from '../entry.js';
import { call } from '../scalar/call.js';
import { onHost } from '../scalar/on-host.js';
import { always, internalScalar } from '../scalar/scalar-function.js';
import { readAtoms, readKindNames } from './extraction.js';
import { keyStep, plainSteps } from './path.js';
import { pathsOf } from './stored-paths.js';
import { checkNodeCount } from './wildcards.js';

const NODE = structOf(
  Object.entries({
    key: VARCHAR,
    value: JSON_TYPE,
    type: VARCHAR,
    atom: JSON_TYPE,
    id: BIGINT,
    parent: BIGINT,
    fullkey: VARCHAR,
    path: VARCHAR,
  }).map(([name, type]) => ({ name, type })),
);

const AS_JSON_PATH = 'as json path';
/** First guesses at the nodes of a document, and at the length of a full key. */
const USUAL_NODES = 16;
const USUAL_KEY_BYTES = 24;

function asJsonPath(path: string): string {
  if (path[0] === '/') throw new MorselError('CONVERSION', 'json_each and json_tree take no JSON pointer');
  return path[0] === '$' ? path : `$${path && keyStep(path)}`;
}

function nodesOf(invocation: Invocation, paths: Pointer, maxDepth: number, capacity: number): UnpackedLists {
  const { kernels, args, validity, count, scratch } = invocation;
  const { heap } = scratch;
  const tree = scratch.allocate(JsonTreeLayout.byteLength);
  const set = (field: keyof typeof JsonTreeLayout, value: number): number => {
    heap.set(tree + JsonTreeLayout[field], value);
    return value;
  };
  const [keys, values, fullKeys, parentPaths, ids, parents] = (
    ['keys', 'values', 'fullKeys', 'paths', 'ids', 'parents'] as const
  ).map((field) => set(field, scratch.allocateZeroed(capacity * widthOf(VARCHAR))));
  const hasParent = set('hasParent', scratch.allocateZeroed(bitmapBytes(capacity)));
  set('capacity', capacity);
  set('maxDepth', maxDepth);
  const offsets = allocateOffsets(count, scratch);
  const elementCount = withOutput(capacity * USUAL_KEY_BYTES, scratch, (output) => {
    set('total', 0);
    return checkNodeCount(kernels.walkJson(tree, args[0].data, validity, paths, args[1].data, count, output, offsets));
  });
  if (elementCount > capacity) return nodesOf(invocation, paths, maxDepth, elementCount);
  const nodes = new JsonValues(values, elementCount, scratch);
  const fields = [
    new JsonValues(keys, elementCount, scratch).text(),
    nodes.json(),
    readKindNames(nodes),
    readAtoms(nodes),
    new FlatVector(BIGINT, ids, 0),
    new FlatVector(BIGINT, parents, hasParent),
    new FlatVector(VARCHAR, fullKeys, 0),
    new FlatVector(VARCHAR, parentPaths, 0),
  ];
  return { offsets, count, elementCount, elements: packStructs(NODE, fields, 0, elementCount, scratch) };
}

/** The table function, and the scalar one that makes its list. */
function walking(name: string, doc: Doc, maxDepth: number): FunctionEntry[] {
  const nodes = `${name} nodes`;
  const run = (invocation: Invocation): void => {
    const { type, validity, count, scratch } = invocation;
    const paths = pathsOf(invocation, plainSteps);
    invocation.give(packLists(type, nodesOf(invocation, paths, maxDepth, count * USUAL_NODES), validity, scratch));
  };
  const list = ([json, path, ...others]: readonly Expr[]): Expr => {
    if (!json || others.length > 0) throw new MorselError('BINDER', `${name} takes JSON, and a path if need be`);
    return call(nodes, [json, path ? call(AS_JSON_PATH, [path]) : constantExpr('$', VARCHAR)]);
  };
  return [
    {
      kind: 'table',
      names: [name],
      doc,
      signatures: ['json', 'json, path'],
      source: { kind: 'list', columns: 'fields', list },
    },
    internalScalar(nodes, [{ parameters: ['JSON', 'VARCHAR'], result: listOf(NODE), run, canFail: always }]),
  ];
}

export const JSON_TREES: readonly FunctionEntry[] = [
  internalScalar(AS_JSON_PATH, [{ ...onHost(['VARCHAR'], VARCHAR, asJsonPath), canFail: always }]),
  ...walking(
    'json_each',
    doc('[A row](json.md#json-as-rows) for each member or element.', `json_each('{"a": 1, "b": [2, 3]}')`),
    0,
  ),
  ...walking(
    'json_tree',
    doc('A row for the value, and for each one below it.', `json_tree('{"a": 1, "b": [2, 3]}')`),
    MAX_NESTING_DEPTH,
  ),
];
