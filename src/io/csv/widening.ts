// A log that has gained columns has a second header, which starts with the names of the first.

import { MAX_COLUMNS } from '../../types/limits.js';
import { columnNames } from '../text/column-names.js';
import { isFault, type TextFault } from '../text/faults.js';
import type { DetectedLayout } from './layout.js';
import type { CsvFile } from './options.js';
import type { Sample, SampleRecord } from './sample.js';
import type { Table } from './table.js';

function widened(layout: DetectedLayout, later: SampleRecord | undefined): DetectedLayout | undefined {
  const { header, names, leftOut, widenings = [] } = layout;
  if (!header || !later || later.fields.length > MAX_COLUMNS || later.fields.length <= names.length) return undefined;
  const { fields, line, text } = later;
  if (!header.fields.every((name, column) => name.trim() === fields[column].trim())) return undefined;
  return {
    ...layout,
    header: later,
    names: columnNames(fields.map((name, column) => names[column] ?? name.trim())),
    widenings: new Map([...widenings, [line, fields.length]]),
    leftOut: new Map([...leftOut, [line, { line, text, reason: 'it is a header with more columns' }]]),
  };
}

/** Surveys the table, and starts again with more columns each time that the survey stops at a wider header. */
export async function withWidening(
  file: CsvFile,
  layout: DetectedLayout,
  read: (file: CsvFile) => Promise<Sample>,
  survey: (layout: DetectedLayout) => Promise<Table | TextFault>,
): Promise<Table | TextFault> {
  const outcome = await survey(layout);
  if (!isFault(outcome) || outcome.code !== 'IO' || !layout.header || layout.targets) return outcome;
  const options = { ...file.options, delimiter: layout.delimiter, skip: outcome.place.line - 1 };
  const { splits } = await read({ ...file, options });
  const wider = widened(layout, splits[0].records[0]);
  return wider ? withWidening(file, wider, read, survey) : outcome;
}
