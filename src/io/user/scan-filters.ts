import type { ScanFilter } from '../../functions/user/definitions.js';
import { aheadOfRows } from '../../types/errors.js';
import { type Column, isEnum, isInterval, isJson, isNested, isSinglePrecision } from '../../types/sql-type.js';
import type { Value } from '../../types/value.js';
import type { ColumnHint, Limit, ValueRange } from '../../wasm/chunk-reader.js';
import type { Scratch } from '../../wasm/scratch.js';
import { readValue, vectorOf } from '../../wasm/values.js';
import { readCells } from '../rows/nested-cells.js';
import { toVector } from './to-vector.js';

/** Gives nothing where JavaScript would round the value, as a Date does microseconds: a filter on that could lose rows. */
function exactly(value: Value, { name, type }: Column, scratch: Scratch): unknown {
  if (value === null || Number.isNaN(value)) return undefined;
  return aheadOfRows(() => {
    const [cell] = readCells(vectorOf(scratch, type, [value]), 1, {}, scratch);
    return readValue(scratch.heap, toVector(name, [cell], type, scratch), 0) === value ? cell : undefined;
  });
}

function isPoint({ lower, upper }: ValueRange): boolean {
  const [[low], [high]] = [lower, upper];
  return lower.length === 1 && upper.length === 1 && low.inclusive && high.inclusive && low.value === high.value;
}

function comparisonsOf(ranges: readonly ValueRange[], column: Column, scratch: Scratch): ScanFilter[] {
  const { name, type } = column;
  // Another system would not compare these as SQL does here, or holds more digits of them.
  if (isNested(type) || isJson(type) || isInterval(type) || isSinglePrecision(type)) return [];
  if (ranges.every(isPoint)) {
    const points = new Set(ranges.flatMap(({ lower: [{ value }] }) => (value === null ? [] : [value])));
    const values = Array.from(points, (value) => exactly(value, column, scratch));
    if (values.length === 0 || values.includes(undefined)) return [];
    if (values.length === 1) return [{ column: name, operator: '=', value: values[0] }];
    return [{ column: name, operator: 'IN', value: values }];
  }
  // The order of an ENUM is not that of its texts.
  if (ranges.length > 1 || isEnum(type)) return [];
  const boundsOf = (limits: readonly Limit[], strict: '<' | '>'): ScanFilter[] =>
    limits.flatMap((limit): ScanFilter[] => {
      const value = exactly(limit.value, column, scratch);
      return value === undefined ? [] : [{ column: name, operator: limit.inclusive ? `${strict}=` : strict, value }];
    });
  return [...boundsOf(ranges[0].lower, '>'), ...boundsOf(ranges[0].upper, '<')];
}

/** What a table function is told of the query's conditions. It is never more than they say, and may be less. */
export function filtersOf(hints: readonly ColumnHint[], columns: readonly Column[], scratch: Scratch): ScanFilter[] {
  return hints.flatMap(({ column: position, ranges }): ScanFilter[] => {
    const column = columns[position];
    if (ranges === 'null') return [{ column: column.name, operator: 'IS NULL' }];
    const comparisons = comparisonsOf(ranges, column, scratch);
    return comparisons.length > 0 ? comparisons : [{ column: column.name, operator: 'IS NOT NULL' }];
  });
}
