import { Quoting } from '../../bindings/generated.js';
import { MorselError } from '../../types/errors.js';
import { isNested, isString, isText, VARCHAR } from '../../types/sql-type.js';
import { Chunk } from '../../wasm/chunk.js';
import type { Heap } from '../../wasm/heap.js';
import { Scratch } from '../../wasm/scratch.js';
import { Selection } from '../../wasm/selection.js';
import { readValue, vectorOf } from '../../wasm/values.js';
import type { FlatVector } from '../../wasm/vector.js';
import { isNullAt } from '../../wasm/vector-operations.js';
import { isNumeral, LABEL_COLUMNS, looksOdd } from '../csv/labels.js';
import type { FormatWriter, WriteRequest } from './format-writer.js';
import { type FieldStyle, rowText } from './row-text.js';

const ONE_CHARACTER = /^([\t -~]|\\t)$/;

/** The first value if it is text. Of any other it matters only that it is there. */
function outlineOf(vector: FlatVector, heap: Heap): string {
  if (isNullAt(vector, 0, heap)) return '';
  return isText(vector.type) ? String(readValue(heap, vector, 0)) : '0';
}

export function csvWriter({ columns, options, formatName, heap }: WriteRequest): FormatWriter {
  const character = (...names: string[]): string | undefined =>
    options.text(names, ONE_CHARACTER, 'one ASCII character')?.replace('\\t', '\t');
  const delimiter = character('delimiter', 'delim', 'sep', 'separator') ?? (formatName === 'tsv' ? '\t' : ',');
  const quote = character('quote') ?? '"';
  const rowEnd =
    options
      .text(['new_line'], /^(\r?\n|(\\r)?\\n)$/, "'\\n' or '\\r\\n'")
      ?.replace('\\r', '\r')
      .replace('\\n', '\n') ?? '\n';
  const nullText = options.text(['nullstr', 'null'], /^[^\r\n]*$/, 'text on one line') ?? '';
  const isGuarded = options.flag('escape_formulas', true);
  if (delimiter === quote || nullText.includes(delimiter))
    throw new MorselError('BINDER', 'The options quote and nullstr must not hold the delimiter');
  // Readers skip a row of bare separators, so one field of a row of NULLs is quoted. A column that is not text is the
  // best place, since no reader can take the field for an empty string there.
  const quotedNull = Math.max(
    columns.findIndex(({ type }) => !isString(type) || isNested(type)),
    0,
  );
  const styleOf = (holdsText: boolean, position: number): FieldStyle => ({
    prefix: position > 0 ? delimiter : '',
    nullText,
    nullRowText: position === quotedNull && /^[ \t]*$/.test(nullText) ? quote + nullText + quote : nullText,
    quoting: isGuarded && holdsText ? Quoting.CsvGuarded : Quoting.CsvAsNeeded,
    delimiter,
    quote,
    isAlone: columns.length === 1,
  });
  const styles = columns.map(({ type }, position) => styleOf(isString(type), position));

  function headerText(): Uint8Array {
    const scratch = new Scratch(heap, 0);
    try {
      const names = new Chunk(
        columns.map(({ name }) => vectorOf(scratch, VARCHAR, [name])),
        1,
      );
      return rowText(
        names,
        // Unquoted, some names would look like data, a comment, or the space that follows each separator.
        columns.map(({ name }, position) => ({
          ...styleOf(true, position),
          quotesAll: isNumeral(name) || /^([#%/;]*|--) /.test(name),
        })),
        rowEnd,
        scratch,
      );
    } finally {
      scratch.release();
    }
  }

  /** A reader leaves out a total or a note at either end of a file, and spaces after every separator, but not in quotes. */
  function chunkText(chunk: Chunk, scratch: Scratch): Uint8Array[] {
    const { rowCount } = chunk;
    const part = (first: number, end: number): Chunk => chunk.select(Selection.range(first, end - first, scratch));
    const stylesOf = (row: number): readonly FieldStyle[] => {
      const fields = part(row, row + 1)
        .columns.slice(0, LABEL_COLUMNS)
        .map((column) => outlineOf(column.flat(), heap));
      if (!looksOdd(fields) && !fields.slice(1).every((field) => field.startsWith(' '))) return styles;
      // Other writers quote whatever has a space, so that alone would say nothing.
      const hasSpace = fields.some((field) => /\s/.test(field));
      return styles.map((style, position) => ({ ...style, quotesAll: hasSpace || isText(columns[position].type) }));
    };
    const ends = rowCount > 0 && columns.length > 1 ? [stylesOf(0), stylesOf(rowCount - 1)] : [];
    if (ends.every((own) => own === styles)) return [rowText(chunk, styles, rowEnd, scratch)];
    const parts = [
      [0, 1, ends[0]],
      [1, rowCount - 1, styles],
      [Math.max(rowCount - 1, 1), rowCount, ends[1]],
    ] as const;
    return parts.flatMap(([first, end, own]) => (first < end ? [rowText(part(first, end), own, rowEnd, scratch)] : []));
  }

  const header = options.flag('header', true) ? [headerText()] : [];
  return {
    append: (chunk, scratch) => [...header.splice(0), ...chunkText(chunk, scratch)],
    finish: () => header,
  };
}
