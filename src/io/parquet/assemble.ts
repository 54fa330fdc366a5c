import { checkKeys } from '../../expr/nested-conversion.js';
import { isMap, isStruct } from '../../types/sql-type.js';
import { packLists } from '../../wasm/lists.js';
import type { Scratch } from '../../wasm/scratch.js';
import { Selection } from '../../wasm/selection.js';
import { packStructs } from '../../wasm/structs.js';
import { FlatVector } from '../../wasm/vector.js';
import type { ParquetColumn } from './columns.js';
import { type Entries, findValues } from './entries.js';
import { damagedPage } from './reading.js';

/** The first leaf of a list or a struct tells where its values start, and which are NULL. */
export function assemble(
  column: ParquetColumn,
  count: number,
  entriesOf: (leaf: number) => Entries,
  scratch: Scratch,
): FlatVector {
  const { type, parts, leaf, isLeaf } = column;
  const entries = entriesOf(leaf);
  const { count: found, starts, validity, offsets } = findValues(entries, column, scratch);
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
