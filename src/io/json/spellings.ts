import { READS_AS_DATE, READS_AS_FORMATTED } from '../../bindings/generated.js';
import type { NestedSpelling } from '../../expr/json/from-json.js';
import { entryTypesOf } from '../../types/nested-type.js';
import { isAnyTimestamp, isDateType, isMap, isNested, partTypesOf, type SqlType } from '../../types/sql-type.js';
import type { TextOptions } from '../text/text-options.js';

/** How the dates and times in a nested value are written: as the options say, unless `readings` rules that out. */
export function partSpellings(type: SqlType, options: TextOptions, readings: number = -1): NestedSpelling {
  const { datePattern, timestampFormat } = options;
  if (isNested(type)) {
    const parts = isMap(type) ? entryTypesOf(type).slice(1) : partTypesOf(type);
    return { parts: parts.map((part) => partSpellings(part, options)) };
  }
  if (isAnyTimestamp(type) && timestampFormat && readings & READS_AS_FORMATTED) return { timestampFormat };
  return (isAnyTimestamp(type) || isDateType(type)) && readings & READS_AS_DATE ? { datePattern } : {};
}
