import { formatText } from '../expr/text-conversion.js';
import type { FormatWriter, WriteRequest } from '../io/output/format-writer.js';
import { RowsWriter } from '../io/rows/rows-writer.js';
import { type Column, isNumeric, isText, VARCHAR } from '../types/sql-type.js';
import { Chunk } from '../wasm/chunk.js';
import { displayWidth, escapeControls, escapeLines } from './terminal-text.js';

type TextRow = readonly (string | null)[];

/** More would scroll out of reach, and a table is held whole to be aligned. */
const MAX_TERMINAL_ROWS = 1000;
/** About what a pipe holds. */
const WRITE_UNITS = 65_536;

function* tableLines(columns: readonly Column[], rows: readonly TextRow[], rowCount: number): Generator<string> {
  const header = columns.map(({ name }) => escapeControls(name));
  const body = rows.map((row) => row.map((cell) => escapeControls(cell ?? 'NULL')));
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
  const cut = rows.length < rowCount ? `, of which the first ${rows.length} are shown` : '';
  yield `(${rowCount} ${rowCount === 1 ? 'row' : 'rows'}${cut})`;
}

function* piecesOf(lines: Iterable<string>): Generator<Uint8Array> {
  let text = '';
  for (const line of lines) {
    text += `${line}\n`;
    if (text.length < WRITE_UNITS) continue;
    yield Buffer.from(text);
    text = '';
  }
  yield Buffer.from(text);
}

/** An aligned table, or the plain text of a plan. */
export function tableWriter({ columns, heap }: WriteRequest): FormatWriter {
  const maxRows = process.stdout.isTTY ? MAX_TERMINAL_ROWS : Infinity;
  const textColumns = columns.map(({ name }) => ({ name, type: VARCHAR }));
  const texts = new RowsWriter(heap, textColumns, { rowMode: 'array' });
  let rowCount = 0;
  return {
    append(chunk, scratch) {
      const count = Math.min(chunk.rowCount, maxRows - rowCount);
      rowCount += chunk.rowCount;
      if (count <= 0) return [];
      const vectors = chunk.columns.map((vector) => formatText(vector.flat(), count, scratch));
      texts.append(new Chunk(vectors, count), scratch);
      return [];
    },
    finish() {
      const rows = texts.finish() as TextRow[];
      const [{ name, type }] = columns;
      const plan = columns.length === 1 && name === 'plan' && isText(type) && rowCount === 1 && rows[0][0];
      return piecesOf(plan ? [escapeLines(plan).trimEnd()] : tableLines(columns, rows, rowCount));
    },
  };
}
