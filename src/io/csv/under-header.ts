// What stands between a header and its rows: a rule, or the units of the columns.

import type { Reject } from '../text/records.js';
import { type HeaderClues, isNumbers, isPlaceholder, isTyped } from './header.js';
import { filledOf } from './labels.js';
import type { SampleRecord } from './sample.js';

/** A unit in brackets, or one of the commonest. */
const UNIT =
  /^([([].{1,16}[)\]]|[%$€£]|°[CF]?|deg ?[CF]|[kcmµ]?[gmlsW]|k?Wh|[hk]?Pa|(km|m)\/[hs]|m[²³23]|h|min|pcs|EUR|USD|GBP)$/;

/** Whether the record has only units, above the numbers that they measure. */
function hasUnits(
  record: SampleRecord,
  below: readonly SampleRecord[],
  clues: HeaderClues,
  hasPreamble: boolean,
): boolean {
  const fields = record.fields.map((field) => field.trim());
  const filled = [...fields.keys()].filter((index) => !/^-?$/.test(fields[index]));
  const isKnown = (index: number): boolean => UNIT.test(fields[index]);
  const isWord = (index: number): boolean =>
    /^\D{1,12}$/.test(fields[index]) && !isPlaceholder(fields[index]) && !/^-?(nan|inf)/i.test(fields[index]);
  if (!filled.every((index) => isKnown(index) || isWord(index))) return false;
  const measured = filled.filter((index) => isNumbers(below, index, clues));
  if (measured.some(isKnown)) return filled.every((index) => isKnown(index) || measured.includes(index));
  // Other words must leave a column empty. A single one could be a remark, but not in a report's row without a name.
  const areSeveral = new Set(filled.map((index) => fields[index])).size > 1;
  const isNameless = hasPreamble && filled[0] > 0;
  return (areSeveral || isNameless) && filled.length < fields.length && measured.length === filled.length;
}

/** Whether it underlines the names, as in `--,----,----`. */
function isRule({ fields }: SampleRecord, below: readonly SampleRecord[], clues: HeaderClues): boolean {
  const filled = filledOf(fields);
  const areDashes = filled.every((field) => /^:?[-=]+:?$/.test(field)) && filled.some((field) => field.length > 2);
  return areDashes && fields.some((field, index) => field !== '' && isTyped(below, index, clues));
}

/** The first of these records, if it is not a row. */
export function leftOutUnderHeader(
  [first, ...below]: readonly SampleRecord[],
  clues: HeaderClues,
  hasPreamble: boolean,
): Reject[] {
  if (!first) return [];
  const { line, text } = first;
  if (isRule(first, below, clues)) return [{ line, text, reason: 'it underlines the header' }];
  return hasUnits(first, below, clues, hasPreamble) ? [{ line, text, reason: 'it has the units of the columns' }] : [];
}
