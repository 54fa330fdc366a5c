import { checkKeys } from '../../expr/nested-conversion.js';
import { MorselError } from '../../types/errors.js';
import { isMap, isStruct } from '../../types/sql-type.js';
import { packLists } from '../../wasm/lists.js';
import type { Scratch } from '../../wasm/scratch.js';
import { Selection } from '../../wasm/selection.js';
import { packStructs } from '../../wasm/structs.js';
import { FlatVector } from '../../wasm/vector.js';
import type { ColumnCursor } from '../data-column.js';
import type { Source } from '../files/source.js';
import type { ParquetColumn } from './columns.js';
import { type Entries, findValues, type LeafCursor } from './entries.js';
import { blamingFile } from './page-cursor.js';
import { damagedPage } from './plain-values.js';

export function leavesOf(column: ParquetColumn): ParquetColumn[] {
  return column.decoder ? [column] : column.parts.flatMap(leavesOf);
}

/** The first leaf of a list or a struct tells where its values start, and which are NULL. */
function assemble(
  column: ParquetColumn,
  count: number,
  entriesOf: (leaf: number) => Entries,
  scratch: Scratch,
): FlatVector {
  const { type, parts, leaf, decoder } = column;
  const entries = entriesOf(leaf);
  const { count: found, starts, validity, offsets } = findValues(entries, column, scratch);
  if (found !== count) throw damagedPage();
  if (decoder) {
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

/** Reads the leaves of a nested column side by side, and puts its values together. */
export class NestedCursor implements ColumnCursor {
  constructor(
    private readonly source: Source,
    private readonly column: ParquetColumn,
    private readonly leaves: readonly LeafCursor[],
  ) {}

  get isReady(): boolean {
    return this.leaves.every(({ isReady }) => isReady);
  }

  prepare(): number {
    return blamingFile(this.source, this.column, () =>
      this.leaves.reduce((count, leaf) => count && Math.min(count, leaf.prepare()), Infinity),
    );
  }

  read(count: number, scratch: Scratch): FlatVector {
    const { source, column, leaves } = this;
    const entries = leaves.map((leaf) => leaf.readEntries(count, scratch));
    try {
      return blamingFile(source, column, () => assemble(column, count, (leaf) => entries[leaf - column.leaf], scratch));
    } catch (error) {
      const isOfKeys = error instanceof MorselError && error.code === 'CONVERSION';
      throw isOfKeys ? source.error(error.code, `column "${column.name}": ${error.message}`) : error;
    }
  }

  close(): void {
    for (const leaf of this.leaves) leaf.close?.();
  }
}
