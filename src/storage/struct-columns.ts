// A table stores each field of a struct as a column of its own, so that it is scanned, filtered and pruned as any is.
// The struct's own place holds a marker, a BOOLEAN that is NULL where the struct is. The fields come after all the
// declared columns, in order, and a field that is a struct is followed by its own.

import { BOOLEAN, isStruct, partTypesOf, type SqlType } from '../types/sql-type.js';
import type { Scratch } from '../wasm/scratch.js';
import { unpackStructs } from '../wasm/structs.js';
import { FlatVector, type Vector } from '../wasm/vector.js';

export interface StoredColumn {
  /** The column's position in the rowset. */
  readonly column: number;
  readonly type: SqlType;
  /** A struct of a table has this: the position of its first field. */
  readonly firstField?: number;
}

/** How many columns its fields take, at any depth. */
function fieldCountOf(type: SqlType): number {
  return isStruct(type) ? type.fields.reduce((count, field) => count + 1 + fieldCountOf(field.type), 0) : 0;
}

/** The fields of a struct, one level down. Any other column has none. */
export function fieldColumnsOf({ type, firstField }: StoredColumn): StoredColumn[] {
  if (firstField === undefined) return [];
  let next = firstField;
  return partTypesOf(type).map((field) => {
    const column = next;
    next += 1 + fieldCountOf(field);
    return isStruct(field) ? { column, type: field, firstField: column + 1 } : { column, type: field };
  });
}

/** The fields of a struct at any depth, in the order of their positions. */
export function allFieldColumnsOf(struct: StoredColumn): StoredColumn[] {
  return fieldColumnsOf(struct).flatMap((field) => [field, ...allFieldColumnsOf(field)]);
}

/** Every column of a rowset whose table declares these types. */
export function layOutColumns(types: readonly SqlType[]): StoredColumn[] {
  let next = types.length;
  const declared = types.map((type, column): StoredColumn => {
    const firstField = next;
    next += fieldCountOf(type);
    return isStruct(type) ? { column, type, firstField } : { column, type };
  });
  return [...declared, ...declared.flatMap(allFieldColumnsOf)];
}

/** The type of what the column's own segment holds. */
export function segmentTypeOf({ type, firstField }: StoredColumn): SqlType {
  return firstField === undefined ? type : BOOLEAN;
}

/** The vectors that a column's segments hold: the column's own first, and then its fields'. */
export function segmentValuesOf(vector: Vector, count: number, scratch: Scratch): Vector[] {
  if (!isStruct(vector.type)) return [vector];
  const structs = vector.flat();
  const marker = new FlatVector(BOOLEAN, scratch.allocateZeroed(count * 4), structs.validity);
  return [marker, ...unpackStructs(structs, count, scratch).flatMap((field) => segmentValuesOf(field, count, scratch))];
}

/** Puts what belongs to the segments of each declared column, its own first, in the order of a rowset. */
export function inSegmentOrder<Item>(columns: readonly (readonly Item[])[]): Item[] {
  return [...columns.map(([own]) => own), ...columns.flatMap((segments) => segments.slice(1))];
}
