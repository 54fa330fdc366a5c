// Takes nested values apart into Parquet's leaves. assembly/parquet/levels.ts describes their levels.

import { MorselError } from '../../types/errors.js';
import { partsOf } from '../../types/nested-type.js';
import { type Column, isMap, isNested, isStruct, type SqlType } from '../../types/sql-type.js';
import { unpackLists } from '../../wasm/lists.js';
import type { Scratch } from '../../wasm/scratch.js';
import { fieldAt } from '../../wasm/structs.js';
import type { FlatVector } from '../../wasm/vector.js';
import { isNullAt } from '../../wasm/vector-operations.js';
import type { SchemaElement } from './written-columns.js';

/** A field of the file's schema. A leaf has a type, and a group has children. */
export interface Field {
  readonly element: SchemaElement;
  readonly type?: SqlType;
  readonly children: readonly Field[];
}

function group(element: SchemaElement, children: readonly Field[]): Field {
  return { element: { ...element, num_children: children.length }, children };
}

export function fieldOf({ name, type }: Column, repetition_type: 'OPTIONAL' | 'REQUIRED' = 'OPTIONAL'): Field {
  const element = { name, repetition_type };
  if (!isNested(type)) return { element, type, children: [] };
  if (isStruct(type)) {
    if (type.fields.length === 0)
      throw new MorselError('UNSUPPORTED', `Parquet cannot hold "${name}", a STRUCT without fields`);
    return group(
      element,
      partsOf(type).map((part) => fieldOf(part)),
    );
  }
  const [key, value] = partsOf(isMap(type) ? type.element : type);
  const repeated = isMap(type)
    ? group({ name: 'key_value', repetition_type: 'REPEATED' }, [fieldOf(key, 'REQUIRED'), fieldOf(value)])
    : group({ name: 'list', repetition_type: 'REPEATED' }, [fieldOf(key)]);
  const kind = isMap(type) ? 'MAP' : 'LIST';
  return group({ ...element, converted_type: kind, logical_type: { type: kind } }, [repeated]);
}

/** The entries of a leaf, as far as the fields around it have decided them. */
export interface Entries {
  /** The repetition levels are empty outside lists. */
  readonly repetitions: readonly number[];
  readonly definitions: readonly number[];
  /** The row of the vector that each stands for, or -1 below a NULL or an empty list. */
  readonly rows: readonly number[];
}

export interface Leaf extends Entries {
  readonly vector: FlatVector;
  readonly count: number;
}

function leavesOf(
  vector: FlatVector,
  count: number,
  outer: Entries,
  depth: number,
  isOptional: boolean,
  scratch: Scratch,
): Leaf[] {
  const { type } = vector;
  const { heap } = scratch;
  const rows = vector.validity
    ? outer.rows.map((row) => (row < 0 || isNullAt(vector, row, heap) ? -1 : row))
    : outer.rows;
  const definitions = outer.definitions.map((level, at) => level + Number(isOptional && rows[at] >= 0));
  const own = { repetitions: outer.repetitions, definitions, rows };
  if (!isNested(type)) return [{ ...own, vector, count }];
  if (isStruct(type))
    return type.fields.flatMap((_, at) =>
      leavesOf(fieldAt(vector, at, count, scratch), count, own, depth, true, scratch),
    );
  const { offsets, elements, elementCount } = unpackLists(vector, count, scratch);
  const inner: Record<keyof Entries, number[]> = { repetitions: [], definitions: [], rows: [] };
  for (const [at, row] of rows.entries()) {
    const [start, end] = row < 0 ? [0, 0] : [heap.get(offsets + row * 4), heap.get(offsets + row * 4 + 4)];
    for (let element = start; element < end || element === start; element++) {
      inner.repetitions.push(element > start ? depth + 1 : (own.repetitions[at] ?? 0));
      inner.definitions.push(definitions[at] + Number(start < end));
      inner.rows.push(start < end ? element : -1);
    }
  }
  if (!isMap(type)) return leavesOf(elements, elementCount, inner, depth + 1, true, scratch);
  // The repeated group is the entry itself, and its key is required.
  return [0, 1].flatMap((at) =>
    leavesOf(fieldAt(elements, at, elementCount, scratch), elementCount, inner, depth + 1, at > 0, scratch),
  );
}

/** The leaves of a column, in the order of its schema. */
export function shred(vector: FlatVector, count: number, scratch: Scratch): Leaf[] {
  const definitions = new Array<number>(count).fill(0);
  return leavesOf(
    vector,
    count,
    { repetitions: [], definitions, rows: definitions.map((_, row) => row) },
    0,
    true,
    scratch,
  );
}
