import { FieldStyleLayout, Quoting } from '../../bindings/generated.js';
import { toJson } from '../../expr/json/to-json.js';
import { formatText } from '../../expr/text-conversion.js';
import { VARCHAR } from '../../types/sql-type.js';
import type { Chunk } from '../../wasm/chunk.js';
import type { Pointer } from '../../wasm/heap.js';
import { bitmapBytes, type Scratch } from '../../wasm/scratch.js';
import { vectorOf } from '../../wasm/values.js';
import { FlatVector } from '../../wasm/vector.js';

/** The fields are those that assembly/text/write-fields.ts describes. */
export interface FieldStyle {
  readonly prefix: string;
  readonly nullText: string;
  readonly nullRowText?: string;
  readonly quoting: Quoting;
  readonly delimiter?: string;
  readonly quote?: string;
  readonly isAlone?: boolean;
  readonly quotesAll?: boolean;
}

function storeStyle(
  {
    prefix,
    nullText,
    nullRowText = nullText,
    quoting,
    delimiter = ',',
    quote = '"',
    isAlone = false,
    quotesAll = false,
  }: FieldStyle,
  scratch: Scratch,
): Pointer {
  const { heap } = scratch;
  const style = scratch.allocate(FieldStyleLayout.byteLength);
  heap.set(style + FieldStyleLayout.prefix, vectorOf(scratch, VARCHAR, [prefix]).data);
  heap.set(style + FieldStyleLayout.nullText, vectorOf(scratch, VARCHAR, [nullText]).data);
  heap.set(style + FieldStyleLayout.nullRowText, vectorOf(scratch, VARCHAR, [nullRowText]).data);
  heap.set(style + FieldStyleLayout.isAlone, Number(isAlone));
  heap.set(style + FieldStyleLayout.quotesAll, Number(quotesAll));
  heap.set(style + FieldStyleLayout.quoting, quoting);
  heap.set(style + FieldStyleLayout.delimiter, delimiter.charCodeAt(0));
  heap.set(style + FieldStyleLayout.quote, quote.charCodeAt(0));
  return style;
}

/** The chunk as UTF-8: for each row its fields, each in its column's style, and then `rowEnd`. */
export function rowText(
  { columns, rowCount }: Chunk,
  styles: readonly FieldStyle[],
  rowEnd: string,
  scratch: Scratch,
): Uint8Array {
  const { heap } = scratch;
  // The end of a row is written as one more column, all NULL.
  const ending = new FlatVector(VARCHAR, 0, scratch.allocateZeroed(bitmapBytes(rowCount)));
  const texts = columns
    .map((column, at) => (styles[at].quoting === Quoting.Json ? toJson : formatText)(column.flat(), rowCount, scratch))
    .concat(ending);
  const stored = [...styles, { prefix: '', nullText: rowEnd, quoting: styles[0].quoting }].map((style) =>
    storeStyle(style, scratch),
  );
  const filled = scratch.allocateZeroed(bitmapBytes(rowCount));
  for (const { validity } of texts) heap.kernels.markFilledRows(validity, rowCount, filled);
  const ends = scratch.allocateZeroed(rowCount * 4);
  const appendAll = (out: Pointer): void => {
    for (const [index, { data, validity }] of texts.entries())
      heap.kernels.appendFields(stored[index], data, validity, filled, rowCount, ends, out);
  };
  appendAll(0);
  const byteLength = heap.kernels.lengthsToStarts(ends, rowCount);
  const out = scratch.allocate(byteLength);
  appendAll(out);
  return heap.u8.slice(out, out + byteLength);
}
