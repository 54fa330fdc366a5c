import { formatValue } from '../types/format-value.js';
import { isNumeric, type SqlType } from '../types/sql-type.js';
import { blobOfBytes } from '../types/value.js';
import type { StatementResult } from './script-runner.js';
import { displayWidth, escapeControls, escapeLines } from './terminal-text.js';

function cellText(type: SqlType, value: unknown): string {
  if (value === null) return 'NULL';
  if (value instanceof Uint8Array) return formatValue(type, blobOfBytes(value));
  return typeof value === 'number' ? formatValue(type, value) : escapeControls(String(value));
}

function* tableLines({ columns, rows }: StatementResult): Generator<string> {
  const header = columns.map(({ name }) => escapeControls(name));
  const body = rows.map((row) => columns.map(({ type }, index) => cellText(type, row[index])));
  const widths = header.map((name, index) =>
    body.reduce((widest, cells) => Math.max(widest, displayWidth(cells[index])), displayWidth(name)),
  );
  const align = (cell: string, index: number): string => {
    const padding = ' '.repeat(widths[index] - displayWidth(cell));
    if (isNumeric(columns[index].type)) return padding + cell;
    return index === columns.length - 1 ? cell : cell + padding;
  };
  yield header.map(align).join(' | ');
  yield widths.map((width) => '-'.repeat(width)).join('-+-');
  for (const cells of body) yield cells.map(align).join(' | ');
  yield `(${rows.length} ${rows.length === 1 ? 'row' : 'rows'})`;
}

/** An aligned table, or the plain text of a plan. */
export function resultLines(result: StatementResult): Iterable<string> {
  const { columns, rows } = result;
  const plan = columns.length === 1 && columns[0].name === 'plan' && rows.length === 1 && rows[0][0];
  return typeof plan === 'string' && columns[0].type.name === 'VARCHAR'
    ? [escapeLines(plan).trimEnd()]
    : tableLines(result);
}
