import type { RowGroup } from 'hyparquet';
import { isFloating } from '../../types/sql-type.js';
import type { ReadRequest, ValueRange } from '../../wasm/chunk-reader.js';
import { Scratch } from '../../wasm/scratch.js';
import type { ParquetColumn } from './columns.js';
import type { Footer } from './footer.js';
import { inByteOrder, isBelow, type Statistics, statisticsReader } from './statistics.js';

function mayHold(column: ParquetColumn, { min, max, nanCount }: Statistics, { lower, upper }: ValueRange): boolean {
  // NaN sorts above every number, but is left out of the maximum.
  if (isFloating(column.type) && nanCount !== 0n && upper.every(({ value }) => Number.isNaN(value))) return true;
  return !(
    lower.some(({ value, inclusive }) => isBelow(max, inByteOrder(column, value), !inclusive)) ||
    upper.some(({ value, inclusive }) => isBelow(inByteOrder(column, value), min, !inclusive))
  );
}

/** The row groups in which a row may pass all the hints. */
export function groupsToRead(footer: Footer, { hints = [], heap, arena }: ReadRequest): RowGroup[] {
  const groups = footer.metadata.row_groups;
  if (hints.length === 0) return groups;
  const statisticsOf = statisticsReader(footer, new Scratch(heap, arena));
  const verdicts = hints.map(({ column: position, ranges }) => {
    const column = footer.readable[position];
    // Only leaves have statistics, and writers differ on whether a field's NULLs include those of its struct.
    if (!column.decoder || (ranges === 'null' && position >= footer.columns.length)) return groups.map(() => true);
    return statisticsOf(column).map((statistics, group) => {
      if (ranges === 'null') return statistics.nullCount !== 0n;
      const hasValues = statistics.nullCount !== groups[group].num_rows;
      return hasValues && ranges.some((range) => mayHold(column, statistics, range));
    });
  });
  return groups.filter((_, group) => verdicts.every((mayPass) => mayPass[group]));
}
