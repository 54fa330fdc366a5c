// JSON as a tree in JavaScript, for the functions that are too rare for a kernel.

import type { Invocation } from '../../expr/invocation.js';
import { checkNestingDepth } from '../../types/nested-type.js';
import { isJson, isText } from '../../types/sql-type.js';
import type { Value } from '../../types/value.js';
import { decodeStrings } from '../../wasm/decode-strings.js';
import { encodeStrings } from '../../wasm/encode-strings.js';
import { JsonValues } from '../../wasm/json-values.js';
import { vectorOf } from '../../wasm/values.js';
import { FlatVector } from '../../wasm/vector.js';
import { isNullAt } from '../../wasm/vector-operations.js';
import { valuesOf } from '../scalar/on-host.js';

/** A scalar is its minified text, so equal ones are equal strings, and no digit is lost. */
export type Node = string | Node[] | ObjectNode;

export type Member = readonly [key: string, value: Node];

/** A key may be there twice. Keys keep their quotes. */
export interface ObjectNode {
  readonly members: readonly Member[];
}

export const NULL_NODE = 'null';

export function isObject(node: Node | undefined): node is ObjectNode {
  return typeof node === 'object' && !Array.isArray(node);
}

/** Each key with its first value. */
export function membersByKey({ members }: ObjectNode): Map<string, Node> {
  const byKey = new Map<string, Node>();
  for (const [key, value] of members) if (!byKey.has(key)) byKey.set(key, value);
  return byKey;
}

/** A key as the kernels spell it. */
export function quoteKey(key: string): string {
  return JSON.stringify(key).replace(/\\(?:u(....)|.)/g, (whole, digits) =>
    digits ? `\\u${digits.toUpperCase()}` : whole,
  );
}

/** The text is minified. */
function parseNode(text: string): Node {
  let at = 0;
  const scalar = (): string => {
    const start = at;
    if (text[at] === '"') {
      for (at++; at < text.length && text[at] !== '"'; at++) if (text[at] === '\\') at++;
      at++;
    } else {
      while (at < text.length && !',]}'.includes(text[at])) at++;
    }
    return text.slice(start, at);
  };
  const items = <Item>(closer: string, depth: number, item: () => Item): Item[] => {
    checkNestingDepth(depth);
    const all: Item[] = [];
    if (text[++at] === closer) at++;
    else
      do all.push(item());
      while (text[at++] === ',');
    return all;
  };
  const node = (depth: number): Node => {
    if (text[at] === '[') return items(']', depth, () => node(depth + 1));
    if (text[at] !== '{') return scalar();
    const member = (): Member => {
      const key = scalar();
      at++;
      return [key, node(depth + 1)];
    };
    return { members: items('}', depth, member) };
  };
  return node(1);
}

/** With an `indent`, each item has a line of its own. */
export function printNode(node: Node, indent: string = '', margin: string = '\n'): string {
  if (typeof node === 'string') return node;
  const inner = indent && margin + indent;
  const items = isObject(node)
    ? node.members.map(([key, value]) => `${key}:${indent && ' '}${printNode(value, indent, inner)}`)
    : node.map((element) => printNode(element, indent, inner));
  const body = items.length > 0 ? `${inner}${items.join(`,${inner}`)}${indent && margin}` : '';
  return isObject(node) ? `{${body}}` : `[${body}]`;
}

/** The same container with each value in it replaced. */
export function mapChildren(node: Node, map: (child: Node) => Node): Node {
  if (typeof node === 'string') return node;
  return isObject(node) ? { members: node.members.map(([key, value]) => [key, map(value)]) } : node.map(map);
}

/**
 * Runs `compute` for each row, with a node for each argument of JSON. It gives nothing for NULL. A row with a NULL
 * argument is NULL unless `takesNulls`, and then that argument is undefined.
 */
export function onNodes<Args extends unknown[]>(
  compute: (...args: Args) => Value | undefined,
  takesNulls: boolean = false,
): (call: Invocation) => void {
  return (call) => {
    const { type, args, count, scratch } = call;
    const { heap } = scratch;
    const columns = args.map((arg, position) =>
      isJson(arg.type)
        ? decodeStrings([JsonValues.at(arg, 0, count, scratch).json()], count, scratch)
        : valuesOf(call, position),
    );
    const results = Array.from({ length: count }, (_, row): Value => {
      if (!takesNulls && isNullAt(call.result(), row, heap)) return null;
      const given = args.map((arg, position) => {
        if (isNullAt(arg, row, heap)) return undefined;
        return isJson(arg.type) ? parseNode(columns[position][row] as string) : columns[position][row];
      });
      return compute(...(given as Args)) ?? null;
    });
    const isAllText = isText(type) && !results.includes(null);
    call.give(
      isAllText
        ? new FlatVector(type, encodeStrings(results as string[], scratch), 0)
        : vectorOf(scratch, type, results),
    );
  };
}
