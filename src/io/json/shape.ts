// What the values at one place in a file's objects have been like, and the type that holds them all. A shape is plain
// data, so those of several files can be merged.

import { JsonKind, READS_AS_BOOLEAN, READS_AS_NUMBER, READS_AS_TIME, SAW_SPACES } from '../../bindings/generated.js';
import type { NestedSpelling } from '../../expr/json/from-json.js';
import { canNest, listOf, mapOf, structOf } from '../../types/nested-type.js';
import { JSON_TYPE, type SqlType, VARCHAR } from '../../types/sql-type.js';
import { ARRAYS, NOT_NULL, OBJECTS } from '../../wasm/json-values.js';
import type { Findings } from '../text/column-survey.js';
import { inferredType } from '../text/column-types.js';
import type { JsonOptions } from './json-options.js';
import { partSpellings } from './spellings.js';

export interface Shape extends Findings {
  /** The set of the kinds that are not `null`. */
  kinds: number;
  /** The survey of its scalars. */
  readings: number;
  seen: number;
  /** Whether it has what only JSON can hold, such as a key twice. */
  isIrregular: boolean;
  element?: Shape;
  objectCount: number;
  memberCount: number;
  /** The members of its objects, by key. Once there are too many keys, `entry` has them all instead. */
  readonly fields: Map<string, Shape>;
  entry?: Shape;
}

export interface Typed {
  readonly type: SqlType;
  readonly spelling: NestedSpelling;
}

const BOOLEANS = 1 << JsonKind.Boolean;
const STRINGS = 1 << JsonKind.String;
const NUMBERS = STRINGS - (1 << JsonKind.Unsigned);

/** Kinds that share a type, and the readings of a survey that they allow. A string may be any kind of time. */
const CLASSES: readonly (readonly [kinds: number, readings: number])[] = [
  [BOOLEANS, READS_AS_BOOLEAN],
  [NUMBERS, READS_AS_NUMBER],
  [STRINGS, -READS_AS_TIME],
  [ARRAYS, 0],
  [OBJECTS, 0],
];

const AS_JSON: Typed = { type: JSON_TYPE, spelling: {} };

export function emptyShape(): Shape {
  return { kinds: 0, readings: -1, seen: 0, isIrregular: false, objectCount: 0, memberCount: 0, fields: new Map() };
}

/** Gives nothing for a mix of classes. No kinds at all allow every reading. */
export function readingsOf(kinds: number): number | undefined {
  return kinds & NOT_NULL ? CLASSES.find(([members]) => !(kinds & NOT_NULL & ~members))?.[1] : -1;
}

/** Changes only `target`, which comes to share no part with `source`. */
export function mergeInto(target: Shape, source: Shape): Shape {
  target.kinds |= source.kinds;
  target.readings &= source.readings;
  target.seen |= source.seen;
  target.isIrregular ||= source.isIrregular;
  target.objectCount += source.objectCount;
  target.memberCount += source.memberCount;
  if (source.element) target.element = mergeInto(target.element ?? emptyShape(), source.element);
  if (source.entry) mergeInto(forgetKeys(target), source.entry);
  for (const [key, field] of source.fields) mergeInto(target.entry ?? fieldOf(target, key), field);
  return target;
}

export function fieldOf({ fields }: Shape, key: string): Shape {
  if (!fields.has(key)) fields.set(key, emptyShape());
  return fields.get(key) as Shape;
}

function allFields({ fields }: Shape): Shape {
  return [...fields.values()].reduce(mergeInto, emptyShape());
}

/** Makes it the shape of a map, and gives that of the values. */
export function forgetKeys(shape: Shape): Shape {
  shape.entry ??= allFields(shape);
  shape.fields.clear();
  return shape.entry;
}

/** Whether an object has on average only a small part of all the keys. */
export function isSparse({ objectCount, memberCount }: Shape, keyCount: number, options: JsonOptions): boolean {
  return memberCount < objectCount * keyCount * options.fieldAppearance;
}

function mapTyped(entry: Shape, options: JsonOptions): Typed {
  const { type, spelling } = typedOf(entry, options);
  return canNest([VARCHAR, type], 2) ? { type: mapOf(VARCHAR, type), spelling: { parts: [spelling] } } : AS_JSON;
}

function objectsTyped(shape: Shape, options: JsonOptions): Typed {
  const { fields, entry } = shape;
  if (entry) return mapTyped(entry, options);
  const names = new Set(Array.from(fields.keys(), (key) => key.toLowerCase()));
  const areNames = fields.size > 0 && names.size === fields.size && !names.has('');
  if (!areNames || isSparse(shape, fields.size, options)) return mapTyped(allFields(shape), options);
  const typed = Array.from(fields, ([name, field]) => ({ name, ...typedOf(field, options) }));
  if (fields.size >= options.mapKeys) {
    const merged = allFields(shape);
    if (!merged.isIrregular && readingsOf(merged.kinds) !== undefined) return mapTyped(merged, options);
  }
  if (!canNest(typed.map(({ type }) => type))) return AS_JSON;
  return {
    type: structOf(typed.map(({ name, type }) => ({ name, type }))),
    spelling: { parts: typed.map(({ spelling }) => spelling) },
  };
}

function scalarsTyped(shape: Shape, options: JsonOptions): Typed {
  // A blank among dates is NULL only in a column of its own. Inside a nested value it must stay text.
  const type = shape.seen & SAW_SPACES ? VARCHAR : inferredType(shape, options);
  return { type, spelling: partSpellings(type, options, shape.readings) };
}

/** What is irregular, too deep or too wide for any other type is JSON. */
export function typedOf(shape: Shape, options: JsonOptions): Typed {
  const { kinds, isIrregular, element } = shape;
  if (!kinds || isIrregular || readingsOf(kinds) === undefined) return AS_JSON;
  if (kinds === OBJECTS) return objectsTyped(shape, options);
  if (kinds !== ARRAYS) return scalarsTyped(shape, options);
  const { type, spelling } = typedOf(element ?? emptyShape(), options);
  return canNest([type]) ? { type: listOf(type), spelling: { parts: [spelling] } } : AS_JSON;
}
