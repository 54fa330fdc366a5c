// The JavaScript values that have parts: arrays and typed arrays, objects, and Maps.

import { MAX_NESTED_BYTES } from '../../bindings/generated.js';
import { MorselError } from '../../types/errors.js';
import { checkNestingDepth, MAX_NESTING_DEPTH } from '../../types/nested-type.js';
import { nestedValueTooLong } from '../../wasm/lists.js';
import { classOf, flawOf, isBytes } from '../js-values.js';
import { FieldFinder } from './fields.js';

export type Container = 'Array' | 'Object' | 'Map';

/** No part takes fewer than 4 bytes. */
const MAX_PARTS = MAX_NESTED_BYTES / 4;
/** A smaller value is measured again faster than it is looked up. */
const MIN_REMEMBERED_PARTS = 256;

function isPlain(value: object): boolean {
  const prototype = Object.getPrototypeOf(value);
  return !prototype || !Object.getPrototypeOf(prototype);
}

const finder = new FieldFinder();

/** The object's enumerable properties or, if it has none, the getters of its class. */
export function keysOf(object: object): readonly string[] {
  if (Object.getPrototypeOf(object) === Object.prototype) return Object.keys(object);
  const { listed, getters } = finder.fieldsOf(object);
  return listed.length > 0 ? listed : getters;
}

/**
 * An instance that shows no field is not a container, since what it holds would be lost. Nor is Arrow's array for a
 * decimal.
 */
export function containerOf(value: unknown): Container | undefined {
  if (typeof value !== 'object' || value === null || value instanceof Date) return undefined;
  if (Array.isArray(value)) return 'Array';
  if (Object.getPrototypeOf(value) === Object.prototype) return 'Object';
  if (ArrayBuffer.isView(value))
    return 'length' in value && !isBytes(value) && !(Symbol.for('isArrowBigNum') in value) ? 'Array' : undefined;
  const kind = classOf(value);
  if (kind === 'Map') return kind;
  return kind === 'Object' && (isPlain(value) || keysOf(value).length > 0) ? kind : undefined;
}

/** The pairs of a Map, or of an object. */
export function entriesOf(value: object): [key: unknown, value: unknown][] {
  if (containerOf(value) === 'Map') return [...(value as Map<unknown, unknown>)];
  return keysOf(value)
    .map((key): [string, unknown] => [key, Reflect.get(value, key)])
    .filter(([, part]) => part !== undefined);
}

/** Counts the parts of values at every depth. What has passed here can be walked without further care. */
export class PartCounter {
  private readonly path: object[] = [];
  /** A value can hold another many times over, and counting that each time could take exponential time. */
  private readonly known = new Map<object, { readonly count: number; readonly depth: number }>();

  /** Gives -1 for a value that contains itself. */
  count(value: object): number {
    const { path } = this;
    const depth = path.length;
    const known = this.known.get(value);
    if (known && known.depth >= depth) return known.count;
    if (depth === MAX_NESTING_DEPTH && new Set(path).add(value).size <= depth) return -1;
    checkNestingDepth(depth + 1);
    const container = containerOf(value);
    const parts: ArrayLike<unknown> =
      container === 'Array'
        ? (value as unknown[])
        : container === 'Map'
          ? entriesOf(value).flat()
          : keysOf(value).map((key) => Reflect.get(value, key));
    let count = parts.length;
    path.push(value);
    for (let at = 0; at < parts.length && count <= MAX_PARTS && Array.isArray(parts); at++) {
      const inner = containerOf(parts[at]) ? this.count(parts[at]) : 0;
      if (inner < 0) return inner;
      count += inner;
    }
    path.pop();
    if (count > MAX_PARTS) throw nestedValueTooLong();
    if (count >= MIN_REMEMBERED_PARTS) this.known.set(value, { count, depth });
    return count;
  }
}

/** Unlike `JSON.stringify`, it keeps a bigint, a NaN and a Map, and refuses what it cannot keep. */
export function jsonOf(given: unknown, depth: number = 0): string {
  checkNestingDepth(depth);
  const { toJSON } = (typeof given === 'object' && given ? given : {}) as Partial<Date>;
  const value: unknown = typeof toJSON === 'function' && !isBytes(given) ? toJSON.call(given) : given;
  const container = isBytes(value) ? 'Array' : containerOf(value);
  if (container === 'Array') return `[${Array.from(value as unknown[], (part) => jsonOf(part, depth + 1))}]`;
  if (container) {
    const members = entriesOf(value as object).map(([key, part]) => {
      const name = jsonOf(key, depth + 1);
      return `${name[0] === '"' ? name : JSON.stringify(name)}:${jsonOf(part, depth + 1)}`;
    });
    return `{${members}}`;
  }
  const flaw = typeof value !== 'bigint' && flawOf(value ?? given ?? null);
  if (flaw) throw new MorselError('CONVERSION', `JSON cannot hold a value that is ${flaw}`);
  return typeof value === 'string' ? JSON.stringify(value) : String(value ?? null);
}
