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

const [QUOTE, BACKSLASH, COMMA, OPEN_ARRAY, CLOSE_ARRAY, OPEN_OBJECT, CLOSE_OBJECT] = Array.from('"\\,[]{}', (mark) =>
  mark.charCodeAt(0),
);

/** Reads minified JSON. */
class NodeParser {
  private at = 0;

  constructor(private readonly text: string) {}

  node(depth: number): Node {
    const { text } = this;
    const first = text.charCodeAt(this.at);
    if (first !== OPEN_ARRAY && first !== OPEN_OBJECT) return this.scalar();
    checkNestingDepth(depth);
    const items: unknown[] = [];
    const isEmpty = text.charCodeAt(++this.at) === (first === OPEN_ARRAY ? CLOSE_ARRAY : CLOSE_OBJECT);
    if (isEmpty) this.at++;
    for (let hasMore = !isEmpty; hasMore; hasMore = text.charCodeAt(this.at++) === COMMA)
      items.push(first === OPEN_ARRAY ? this.node(depth + 1) : this.member(depth + 1));
    return first === OPEN_ARRAY ? (items as Node[]) : { members: items as Member[] };
  }

  private member(depth: number): Member {
    const key = this.scalar();
    this.at++;
    return [key, this.node(depth)];
  }

  private scalar(): string {
    const { text, at: start } = this;
    const isString = text.charCodeAt(start) === QUOTE;
    let at = start + 1;
    for (; at < text.length; at++) {
      const code = text.charCodeAt(at);
      if (isString ? code === QUOTE : code === COMMA || code === CLOSE_ARRAY || code === CLOSE_OBJECT) break;
      if (code === BACKSLASH) at++;
    }
    this.at = isString ? at + 1 : at;
    return text.slice(start, this.at);
  }
}

/** With an `indent`, each item has a line of its own. */
export function printNode(node: Node, indent: string = '', margin: string = '\n'): string {
  if (typeof node === 'string') return node;
  const inner = indent && margin + indent;
  const colon = indent ? ': ' : ':';
  let body = '';
  if (isObject(node)) {
    for (const [key, value] of node.members)
      body += (body && ',') + inner + key + colon + printNode(value, indent, inner);
  } else {
    for (const element of node) body += (body && ',') + inner + printNode(element, indent, inner);
  }
  if (body && indent) body += margin;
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
    const target = call.result();
    const results = Array.from({ length: count }, (_, row): Value => {
      if (!takesNulls && isNullAt(target, row, heap)) return null;
      const given = args.map((arg, position) => {
        if (isNullAt(arg, row, heap)) return undefined;
        return isJson(arg.type) ? new NodeParser(columns[position][row] as string).node(1) : columns[position][row];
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
