import { harmless } from '../../sql/source-error.js';
import { MorselError } from '../../types/errors.js';
import { checkNestingDepth, mapLeafTypes } from '../../types/nested-type.js';
import { isDateType, isText, JSON_TYPE, type SqlType, TIMESTAMP } from '../../types/sql-type.js';
import type { ReadRequest } from '../../wasm/chunk-reader.js';
import type { Scratch } from '../../wasm/scratch.js';
import type { Vector } from '../../wasm/vector.js';
import { badValue, type ColumnCursor, type DataColumn } from '../data-column.js';
import { type ArrowData, type ArrowType, type ArrowVector, TypeId } from './arrow-shapes.js';
import { DataReader } from './data-reader.js';
import { hasDate64, hasTimeOfDay } from './date64.js';
import type { Decoder } from './decoder.js';
import { decoderOf } from './decoders.js';
import { nestedDecoderOf } from './nested-decoders.js';
import { checkJson } from './string-decoders.js';

/** A chunk of nested values has about this many parts, at most. */
const CHUNK_PARTS = 2 ** 18;

function partCountOf({ length, children = [] }: ArrowData): number {
  return children.reduce((most, child) => Math.max(most, partCountOf(child)), length);
}

/** `nextPiece` is called only when the last one is used up, and gives one that has rows. */
export class ArrowCursor implements ColumnCursor {
  private readonly reader: DataReader;
  private piece?: ArrowData;
  private rowInPiece = 0;
  private row = 0;

  constructor(
    private readonly name: string,
    private readonly nextPiece: () => ArrowData,
    decoder: Decoder,
    request: ReadRequest,
  ) {
    this.reader = new DataReader(name, decoder, request);
  }

  prepare(): number {
    const piece = this.currentPiece();
    if (this.rowInPiece === 0 && !this.reader.load(piece)) return 0;
    return Math.min(piece.length - this.rowInPiece, Math.ceil((CHUNK_PARTS * piece.length) / partCountOf(piece)) || 1);
  }

  read(count: number, scratch: Scratch): Vector {
    const { name, row: firstRow } = this;
    const blame = (row: number, problem: string): Error => badValue(name, firstRow + row, problem);
    const vector = this.reader.read(this.currentPiece(), this.rowInPiece, count, scratch, blame);
    this.rowInPiece += count;
    this.row += count;
    return vector;
  }

  private currentPiece(): ArrowData {
    if (!this.piece || this.rowInPiece === this.piece.length) [this.piece, this.rowInPiece] = [this.nextPiece(), 0];
    return this.piece;
  }
}

/** The type of the values, behind any dictionary whose codes can be read. */
function valueTypeOf(type: ArrowType): ArrowType {
  const { typeId, indices, dictionary } = type;
  return typeId === TypeId.Dictionary && dictionary && indices && decoderOf(indices) ? dictionary : type;
}

function layoutOf(type: ArrowType): string {
  const { typeId, bitWidth, byteWidth, isSigned, precision, scale, unit, listSize, children } = valueTypeOf(type);
  const parts = children?.map((child) => layoutOf(child.type));
  return `(${[typeId, bitWidth, byteWidth, isSigned, precision, scale, unit, listSize, parts]})`;
}

/** `target` is the type of the column that the values go into. */
export function columnDecoderOf(type: ArrowType, target?: SqlType, depth: number = 0): Decoder | undefined {
  checkNestingDepth(depth);
  const own = valueTypeOf(type);
  const flat = decoderOf(own, target);
  if (flat && isText(flat.type) && own.extension === 'arrow.json')
    return { type: JSON_TYPE, decode: (slice, buffers) => checkJson(slice, flat.decode(slice, buffers)) };
  return flat ?? nestedDecoderOf(own, target, (part, its) => columnDecoderOf(part, its, depth + 1));
}

/** The target that makes TIMESTAMPs of the Date64 in a column, at any depth. */
export function withTimesOfDay(type: SqlType): SqlType {
  return mapLeafTypes(type, (leaf) => (isDateType(leaf) ? TIMESTAMP : leaf));
}

export function describeType(type: ArrowType): string {
  const { typeId, precision, scale, children } = valueTypeOf(type);
  const odd =
    typeId !== TypeId.Union &&
    typeId !== TypeId.RunEndEncoded &&
    children?.find((child) => !columnDecoderOf(child.type));
  if (odd) return describeType(odd.type);
  if (typeId === TypeId.Decimal) return `Decimal(${precision}, ${scale})`;
  return Object.entries(TypeId).find(([, id]) => id === typeId)?.[0] ?? String(typeId);
}

export function unsupportedColumn(name: string, type: ArrowType): MorselError {
  return new MorselError(
    'UNSUPPORTED',
    harmless(`Column "${name}" has the Arrow type ${describeType(type)}, which is not supported`),
  );
}

export function arrowColumn(name: string, { type, data }: ArrowVector, target?: SqlType): DataColumn {
  let decoder = columnDecoderOf(type, target);
  if (decoder && hasDate64(type) && data.some(hasTimeOfDay))
    decoder = columnDecoderOf(type, withTimesOfDay(decoder.type));
  if (!decoder) throw unsupportedColumn(name, type);
  const layout = layoutOf(type);
  const pieces = data.filter(({ length }) => length !== 0);
  const dictionaries = new Set(pieces.map(({ dictionary }) => dictionary));
  for (const piece of [...pieces, ...[...dictionaries].flatMap((dictionary) => dictionary?.data ?? [])]) {
    if (
      !Number.isSafeInteger(piece.length) ||
      piece.length < 0 ||
      (piece.length > 0 && layoutOf(piece.type) !== layout)
    ) {
      throw new MorselError(
        'CONVERSION',
        `Column "${name}" holds Arrow data that does not match its type, ${describeType(type)}`,
      );
    }
  }
  return {
    name,
    type: decoder.type,
    length: pieces.reduce((rows, { length }) => rows + length, 0),
    open(request) {
      let next = 0;
      return new ArrowCursor(name, () => pieces[next++], decoder, request);
    },
  };
}
