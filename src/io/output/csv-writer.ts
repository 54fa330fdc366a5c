import { Quoting } from '../../bindings/generated.js';
import { MorselError } from '../../types/errors.js';
import { isNested, isString, VARCHAR } from '../../types/sql-type.js';
import { Chunk } from '../../wasm/chunk.js';
import { Scratch } from '../../wasm/scratch.js';
import { vectorOf } from '../../wasm/values.js';
import type { FormatWriter, WriteRequest } from './format-writer.js';
import { type FieldStyle, rowText } from './row-text.js';

const ONE_CHARACTER = /^([\t -~]|\\t)$/;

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
  const styleOf = (isText: boolean, position: number): FieldStyle => ({
    prefix: position > 0 ? delimiter : '',
    nullText,
    nullRowText: position === quotedNull && /^[ \t]*$/.test(nullText) ? quote + nullText + quote : nullText,
    quoting: isGuarded && isText ? Quoting.CsvGuarded : Quoting.CsvAsNeeded,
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
        columns.map((_, position) => styleOf(true, position)),
        rowEnd,
        scratch,
      );
    } finally {
      scratch.release();
    }
  }
  const header = options.flag('header', true) ? [headerText()] : [];
  return {
    append: (chunk, scratch) => [...header.splice(0), rowText(chunk, styles, rowEnd, scratch)],
    finish: () => header,
  };
}
