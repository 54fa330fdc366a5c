import { checkKeys } from '../../expr/nested-conversion.js';
import { isMap, isStruct } from '../../types/sql-type.js';
import { packLists } from '../../wasm/lists.js';
import type { Scratch } from '../../wasm/scratch.js';
import { Selection } from '../../wasm/selection.js';
import { packStructs } from '../../wasm/structs.js';
import { FlatVector } from '../../wasm/vector.js';
import { leavesOf, type ParquetColumn } from './columns.js';
import { type Entries, type FoundValues, findValues } from './entries.js';
import { damagedPage } from './reading.js';

/**
 * If the leaf lies in no list, or has no NULL and lies in no more lists than the column, each entry is one value. That
 * needs no starts or offsets.
 */
function valuesOf(column: ParquetColumn, entries: Entries, scratch: Scratch): FoundValues {
  const { count, definitions, isFull } = entries;
  const { depth } = leavesOf(column)[0];
  if (isFull && column.depth === depth) return { count, starts: 0, validity: 0, offsets: 0 };
  if (depth > 0) return findValues(entries, column, scratch);
  const validity = scratch.allocateBitmap(count);
  const hasNulls = scratch.heap.kernels.markDefined(definitions, count, column.defined, validity) < count;
  return { count, starts: 0, validity: hasNulls ? validity : 0, offsets: 0 };
}

/** The first leaf of a list or a struct tells where its values start, and which are NULL. */
export function assemble(
  column: ParquetColumn,
  count: number,
  entriesOf: (leaf: number) => Entries,
  scratch: Scratch,
): FlatVector {
  const { type, parts, leaf, isLeaf } = column;
  const entries = entriesOf(leaf);
  const { count: found, starts, validity, offsets } = valuesOf(column, entries, scratch);
  if (found !== count) throw damagedPage();
  if (isLeaf) {
    const values =
      count < entries.count ? entries.values.select(new Selection(starts, count, scratch)) : entries.values;
    return new FlatVector(type, values.flat().data, validity);
  }
  if (isStruct(type)) {
    const fields = parts.map((part) => assemble(part, count, entriesOf, scratch));
    return packStructs(type, fields, validity, count, scratch);
  }
  const elementCount = scratch.heap.get(offsets + count * 4);
  const lists = { offsets, count, elementCount, elements: assemble(parts[0], elementCount, entriesOf, scratch) };
  if (isMap(type)) checkKeys(lists, scratch);
  return packLists(type, lists, validity, scratch);
}
