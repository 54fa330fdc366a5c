// Functions that change one document.

import { checkNestingDepth } from '../../types/nested-type.js';
import { JSON_TYPE, type SqlType, VARCHAR } from '../../types/sql-type.js';
import { doc } from '../entry.js';
import { always, type ScalarFunction, type ScalarOverload, scalar } from '../scalar/scalar-function.js';
import { isObject, type Member, mapChildren, type Node, NULL_NODE, onNodes, printNode, quoteKey } from './nodes.js';
import { plainSteps, type Step } from './path.js';

/** What takes the place of a value. Undefined stands for none, on both sides. */
type Change = (old: Node | undefined) => Node | undefined;

/** Containers that are missing on the way are made, if anything comes to be in them. The steps' keys are quoted. */
function edit(node: Node | undefined, steps: readonly Step[], change: Change): Node | undefined {
  if (steps.length === 0) return change(node);
  const [{ key, index, isEnd }, ...rest] = steps;
  const container = node ?? (key === undefined ? [] : { members: [] });
  if (isObject(container) && key !== undefined) {
    const { members } = container;
    const found = members.findIndex(([own]) => own === key);
    const old = members[found]?.[1];
    const value = edit(old, rest, change);
    if (value === old) return node;
    const others = members.filter(([own]) => own !== key);
    return { members: value ? others.toSpliced(found < 0 ? others.length : found, 0, [key, value]) : others };
  }
  if (!Array.isArray(container)) return node;
  const { length } = container;
  const position = isEnd ? length : index === undefined ? -1 : index < 0 ? length + index : index;
  if (position < 0 || position > length) return node;
  const value = edit(container[position], rest, change);
  return value === container[position] ? node : container.toSpliced(position, 1, ...(value ? [value] : []));
}

function editing(
  change: (old: Node | undefined, value?: Node) => Node | undefined,
  takesValue = true,
): ScalarOverload[] {
  // Most calls have one path for all rows.
  let last = { path: '', steps: [] as Step[] };
  const run = onNodes((node: Node, path: string, value?: Node) => {
    if (path !== last.path)
      last = {
        path,
        steps: plainSteps(path).map((step) => ({
          ...step,
          key: step.key === undefined ? undefined : quoteKey(step.key),
        })),
      };
    checkNestingDepth(last.steps.length);
    const edited = edit(node, last.steps, (old) => change(old, value));
    return edited && printNode(edited);
  });
  const parameters = takesValue ? (['JSON', 'VARCHAR', 'JSON'] as const) : (['JSON', 'VARCHAR'] as const);
  return [{ parameters, result: JSON_TYPE, run, canFail: always }];
}

function printing(result: SqlType, print: (node: Node) => string): ScalarOverload[] {
  return [{ parameters: ['JSON'], result, run: onNodes(print), canFail: always }];
}

function withoutNulls(node: Node): Node {
  const kept = isObject(node) ? { members: node.members.filter(([, value]) => value !== NULL_NODE) } : node;
  return mapChildren(kept, withoutNulls);
}

const encoder = new TextEncoder();

/** Sorts the members by the bytes of their keys. */
function byKeys(members: readonly Member[]): Member[] {
  const keyed = members.map((member) => ({ member, bytes: encoder.encode(JSON.parse(member[0])) }));
  keyed.sort(({ bytes: left }, { bytes: right }) => {
    const at = left.findIndex((byte, index) => byte !== right[index]);
    return at < 0 ? left.length - right.length : left[at] - (right[at] ?? -1);
  });
  return keyed.map(({ member }) => member);
}

function sorted(node: Node): Node {
  return mapChildren(isObject(node) ? { members: byKeys(node.members) } : node, sorted);
}

export const JSON_EDITING: readonly ScalarFunction[] = [
  scalar(
    'json_set',
    doc('Puts JSON at a path, and makes the containers on the way.', `json_set('{"a": 1}', '$.b.c', '[2]')`),
    editing((_, value) => value),
  ),
  scalar(
    'json_insert',
    doc('The same, where nothing is at the path. `[#]` is the end of an array.', "json_insert('[1]', '$[#]', '2')"),
    editing((old, value) => old ?? value),
  ),
  scalar(
    'json_replace',
    doc('The same, where something is at the path.', `json_replace('{"a": 1}', 'a', '"x"')`),
    editing((old, value) => old && value),
  ),
  scalar(
    'json_remove',
    doc('Removes what is at a path.', "json_remove('[1, 2, 3]', '$[1]')"),
    editing(() => undefined, false),
  ),
  scalar(
    'json_strip_nulls',
    doc('Removes the keys whose values are `null`, at any depth.', `json_strip_nulls('{"a": null, "b": [null]}')`),
    printing(JSON_TYPE, (node) => printNode(withoutNulls(node))),
  ),
  scalar(
    'json_normalize',
    doc('The text with sorted keys and without white space.', `json_normalize('{"b": 1, "a": 2}')`),
    printing(VARCHAR, (node) => printNode(sorted(node))),
  ),
  scalar(
    'json_pretty',
    doc('The text with indented lines.', "json_pretty('[]')"),
    printing(VARCHAR, (node) => printNode(node, '    ')),
  ),
];
