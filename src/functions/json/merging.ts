// Functions that compare or combine whole documents.

import { castTo } from '../../expr/coercion.js';
import { callExpr } from '../../expr/expr.js';
import type { Invocation } from '../../expr/invocation.js';
import { toJson } from '../../expr/json/to-json.js';
import { checkNestingDepth, MAX_NESTING_DEPTH } from '../../types/nested-type.js';
import { BOOLEAN, JSON_TYPE } from '../../types/sql-type.js';
import { doc } from '../entry.js';
import { always, LENIENT, type ScalarFunction, type ScalarOverload, scalar } from '../scalar/scalar-function.js';
import { isObject, type Member, membersByKey, type Node, NULL_NODE, onNodes, printNode } from './nodes.js';

type Merge = (original: Node | undefined, patch: Node) => Node;

/** The members that `changes` does not name, and then what `merge` makes of the members that it names. */
function mergeMembers(original: Node | undefined, changes: readonly Member[], named: Set<string>, merge: Merge): Node {
  const old = isObject(original) ? original : { members: [] };
  const byKey = membersByKey(old);
  const merged = changes.map(([key, value]): Member => [key, merge(byKey.get(key), value)]);
  return { members: [...old.members.filter(([key]) => !named.has(key)), ...merged] };
}

function isFilled([, value]: Member): boolean {
  return value !== NULL_NODE;
}

function keysOf(members: readonly Member[]): Set<string> {
  return new Set(members.map(([key]) => key));
}

/** Applies a merge patch of RFC 7396, in which a `null` removes its key. */
function mergePatch(original: Node | undefined, patch: Node): Node {
  if (!isObject(patch)) return patch;
  return mergeMembers(original, patch.members.filter(isFilled), keysOf(patch.members), mergePatch);
}

/** A `null` leaves what was there. */
function mergeDeeply(original: Node | undefined, patch: Node): Node {
  if (patch === NULL_NODE) return original ?? patch;
  if (!isObject(original) || !isObject(patch)) return patch;
  const changes = patch.members.filter(isFilled);
  return mergeMembers(original, changes, keysOf(changes), mergeDeeply);
}

function merging(merge: Merge): ScalarOverload[] {
  const mergeAll = (...nodes: (Node | undefined)[]): string | undefined => {
    // As in DuckDB, a patch to a value that is not an object replaces that value as it is.
    const merged = nodes.reduce((sum, patch) =>
      patch === undefined || sum === undefined || (isObject(patch) && !isObject(sum)) ? patch : merge(sum, patch),
    );
    return merged && printNode(merged);
  };
  const result: ScalarOverload['result'] = (args, name) =>
    callExpr(
      name,
      JSON_TYPE,
      args.map((arg) => castTo(arg, JSON_TYPE)),
    );
  return [{ parameters: ['JSON', 'JSON'], isVariadic: true, result, run: onNodes(mergeAll, true), canFail: always }];
}

/** The order of an object's keys does not count. */
function areEqual(left: Node, right: Node | undefined): boolean {
  if (Array.isArray(left) && Array.isArray(right))
    return left.length === right.length && left.every((element, at) => areEqual(element, right[at]));
  if (!isObject(left) || !isObject(right)) return left === right;
  const byKey = membersByKey(right);
  return (
    left.members.length === right.members.length &&
    left.members.every(([key, value]) => areEqual(value, byKey.get(key)))
  );
}

/** The patch that makes `wanted` of `original`. */
function difference(original: Node | undefined, wanted: Node): Node {
  if (!isObject(original) || !isObject(wanted)) return wanted;
  const [old, kept] = [membersByKey(original), keysOf(wanted.members)];
  const removed = original.members.filter(([key]) => !kept.has(key)).map(([key]): Member => [key, NULL_NODE]);
  const changed = wanted.members.filter(([key, value]) => !areEqual(value, old.get(key)));
  return { members: [...removed, ...changed.map(([key, value]): Member => [key, difference(old.get(key), value)])] };
}

function runContains({ kernels, args, validity, count, out, scratch }: Invocation): void {
  const [whole, part] = args.map((arg) => toJson(arg, count, scratch).data);
  if (!kernels.containsJson(whole, part, validity, count, MAX_NESTING_DEPTH, out)) checkNestingDepth(Infinity);
}

export const JSON_MERGING: readonly ScalarFunction[] = [
  scalar(
    'json_merge_patch',
    doc(
      'Applies patches in turn. A `null` removes its key.',
      `json_merge_patch('{"a": 1, "b": 2}', '{"a": null, "c": 3}')`,
    ),
    merging(mergePatch),
    LENIENT,
  ),
  scalar(
    'json_deep_merge',
    doc('The same, but a `null` changes nothing.', `json_deep_merge('{"a": 1, "b": 2}', '{"a": null, "c": 3}')`),
    merging(mergeDeeply),
    LENIENT,
  ),
  scalar(
    'json_merge_patch_diff',
    doc(
      'The patch that turns the first into the second.',
      `json_merge_patch_diff('{"a": 1, "b": 2}', '{"b": 2, "c": 3}')`,
    ),
    [
      {
        parameters: ['JSON', 'JSON'],
        result: JSON_TYPE,
        run: onNodes((original?: Node, wanted?: Node) => wanted && printNode(difference(original, wanted)), true),
        canFail: always,
      },
    ],
    LENIENT,
  ),
  scalar(
    'json_contains',
    doc('Whether a value at any depth has all that the second has.', `json_contains('{"a": [1, 2, 3]}', '[3, 1]')`),
    [
      {
        parameters: ['JSON', 'JSON'],
        result: BOOLEAN,
        run: runContains,
        canFail: always,
      },
    ],
  ),
];
