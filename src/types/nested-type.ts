import { MorselError } from './errors.js';
import { MAX_COLUMNS } from './limits.js';
import type { Column, ListType, NestedType, SqlType, StructType } from './sql-type.js';
import { INTEGER, isJson, isNested, isNullType, isStruct, partTypesOf } from './sql-type.js';

/** Whatever walks a type or a value recurses once for each level. */
export const MAX_NESTING_DEPTH = 100;
export const MAX_ARRAY_SIZE = 100_000;

interface Extent {
  readonly depth: number;
  readonly partCount: number;
}

/** A type can hold another many times over, so walking it whole each time could take exponential time. */
const extents = new WeakMap<SqlType, Extent>();

function extentOver(partTypes: readonly SqlType[]): Extent {
  const parts = partTypes.map(extentOf);
  return {
    depth: parts.reduce((most, { depth }) => Math.max(most, depth + 1), 0),
    partCount: parts.reduce((sum, { partCount }) => sum + partCount + 1, 0),
  };
}

function extentOf(type: SqlType): Extent {
  const extent = extents.get(type) ?? extentOver(partTypesOf(type));
  extents.set(type, extent);
  return extent;
}

export function checkNestingDepth(depth: number): void {
  if (depth > MAX_NESTING_DEPTH)
    throw new MorselError('LIMIT', `A value can be nested at most ${MAX_NESTING_DEPTH} levels deep`);
}

function limited<Type extends NestedType>(type: Type): Type {
  const { depth, partCount } = extentOf(type);
  checkNestingDepth(depth);
  if (partCount > MAX_COLUMNS) throw new MorselError('LIMIT', `A type can have at most ${MAX_COLUMNS} fields in all`);
  return type;
}

/** Whether a type of these parts, which adds `levels` of its own, is within the limits. A map has two. */
export function canNest(parts: readonly SqlType[], levels = 1): boolean {
  const { depth, partCount } = extentOver(parts);
  return depth + levels - 1 <= MAX_NESTING_DEPTH && partCount + levels - 1 <= MAX_COLUMNS;
}

export function listOf(element: SqlType): ListType {
  return limited({ name: 'LIST', element });
}

export function arrayOf(element: SqlType, size: number): ListType {
  if (size >= 1 && size <= MAX_ARRAY_SIZE) return limited({ name: 'ARRAY', element, size });
  throw new MorselError('BINDER', `The size of an ARRAY must be from 1 to ${MAX_ARRAY_SIZE}`);
}

export function mapOf(key: SqlType, value: SqlType): ListType {
  const fields = [
    { name: 'key', type: key },
    { name: 'value', type: value },
  ];
  return limited({ name: 'MAP', element: structOf(fields) });
}

/** The names must differ, without regard to case. */
export function structOf(fields: readonly Column[]): StructType {
  const names = new Set<string>();
  for (const { name } of fields) {
    if (names.size === names.add(name.toLowerCase()).size)
      throw new MorselError('BINDER', `A STRUCT cannot have two fields named "${name}"`);
  }
  return limited({ name: 'STRUCT', fields });
}

export function tupleOf(types: readonly SqlType[]): StructType {
  return limited({ name: 'TUPLE', fields: types.map((type) => ({ name: '', type })) });
}

/** The types of a map's keys and of its values. */
export function entryTypesOf({ element }: ListType): SqlType[] {
  return partTypesOf(element);
}

/** The position of the field with this name, whatever its case, or -1. */
export function fieldPosition({ fields }: StructType, name: string): number {
  const wanted = name.toLowerCase();
  return fields.findIndex((field) => field.name.toLowerCase() === wanted);
}

/** The same kind of type, with other types one level down. */
export function withPartTypes<Type extends NestedType>(type: Type, parts: readonly SqlType[]): Type {
  if (!isStruct(type)) return limited({ ...type, element: parts[0] });
  return limited({ ...type, fields: type.fields.map(({ name }, position) => ({ name, type: parts[position] })) });
}

/** Replaces each type that has no parts, at any depth. */
export function mapLeafTypes(type: SqlType, map: (leaf: SqlType) => SqlType): SqlType {
  if (!isNested(type)) return map(type);
  return withPartTypes(
    type,
    partTypesOf(type).map((part) => mapLeafTypes(part, map)),
  );
}

export function holdsJson(type: SqlType): boolean {
  return isNested(type) ? partTypesOf(type).some(holdsJson) : isJson(type);
}

/** A bare NULL is stored, and leaves the database, as an INTEGER. */
export function concreteType(type: SqlType): SqlType {
  return mapLeafTypes(type, (leaf) => (isNullType(leaf) ? INTEGER : leaf));
}

/** The parts one level down, by the names that they have in Arrow and Parquet. */
export function partsOf(type: SqlType): Column[] {
  if (!isStruct(type)) return partTypesOf(type).map((element) => ({ name: 'element', type: element }));
  return type.fields.map((field, position) => (field.name ? field : { ...field, name: `element${position + 1}` }));
}
