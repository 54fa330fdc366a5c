import { entryTypesOf, listOf, tupleOf } from '../../types/nested-type.js';
import type { NestedType } from '../../types/sql-type.js';
import { hasFieldNames, isMap, isNested, isText } from '../../types/sql-type.js';
import { decodeStrings } from '../../wasm/decode-strings.js';
import type { Scratch } from '../../wasm/scratch.js';
import { readParts } from '../../wasm/values.js';
import { FlatVector } from '../../wasm/vector.js';
import { isNullAt } from '../../wasm/vector-operations.js';
import { cellReaderOf } from './cell-readers.js';
import type { RowOptions } from './row-options.js';

function wrapperOf(type: NestedType): (parts: unknown[]) => unknown {
  if (isMap(type)) return (entries) => new Map(entries as [unknown, unknown][]);
  if (!hasFieldNames(type)) return (parts) => parts;
  const names = type.fields.map(({ name }) => name);
  // A copy of this has its own property even for a field named __proto__.
  const blank: Record<string, unknown> = Object.fromEntries(names.map((name) => [name, null]));
  return (fields) => {
    const object = { ...blank };
    for (let position = 0; position < names.length; position++) object[names[position]] = fields[position];
    return object;
  };
}

/** The JavaScript value of each row, or null. All the parts of one level are read together. */
export function readCells(vector: FlatVector, count: number, options: RowOptions, scratch: Scratch): unknown[] {
  const { type, data, validity } = vector;
  const { heap } = scratch;
  if (count === 0) return [];
  if (isNested(type)) {
    const wrap = wrapperOf(type);
    // A map's entries are read as pairs.
    const source = isMap(type) ? new FlatVector(listOf(tupleOf(entryTypesOf(type))), data, validity) : vector;
    const rows = readParts(source, count, (part, partCount) => readCells(part, partCount, options, scratch), scratch);
    return rows.map((parts) => parts && wrap(parts));
  }
  const strings = isText(type) ? decodeStrings([vector], count, scratch) : undefined;
  const read = cellReaderOf(type, options);
  return Array.from({ length: count }, (_, row) =>
    isNullAt(vector, row, heap) ? null : (strings?.[row] ?? read(heap, vector, row)),
  );
}
