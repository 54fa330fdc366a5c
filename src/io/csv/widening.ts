// A log that has gained columns has a second header, which starts with the names of the first.

import { MAX_COLUMNS } from '../../types/limits.js';
import { columnNames } from '../text/column-names.js';
import type { DetectedLayout } from './layout.js';
import type { CsvFile } from './options.js';
import { isSplitFault } from './quoting.js';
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

/** Surveys the table, and starts again with more columns each time that it fails at such a header. */
export async function withWidening(
  file: CsvFile,
  detected: DetectedLayout,
  read: (file: CsvFile) => Promise<Sample>,
  survey: (layout: DetectedLayout) => Promise<Table>,
): Promise<Table> {
  for (let layout = detected; ; ) {
    try {
      return await survey(layout);
    } catch (error) {
      if (!isSplitFault(error) || error.code !== 'IO' || !layout.header || layout.targets) throw error;
      const options = { ...file.options, delimiter: layout.delimiter, skip: error.line - 1 };
      const { splits } = await read({ ...file, options });
      const wider = widened(layout, splits[0].records[0]);
      if (!wider) throw error;
      layout = wider;
    }
  }
}
