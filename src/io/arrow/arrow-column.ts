import { harmless } from '../../sql/source-error.js';
import { MorselError } from '../../types/errors.js';
import { type SqlType, TIMESTAMP } from '../../types/sql-type.js';
import type { ReadRequest } from '../../wasm/chunk-reader.js';
import { Scratch } from '../../wasm/scratch.js';
import { FlatVector, type Vector } from '../../wasm/vector.js';
import { badValue, type ColumnCursor, type DataColumn } from '../data-column.js';
import { type ArrowData, type ArrowType, type ArrowVector, TypeId } from './arrow-shapes.js';
import { DataSlice } from './data-slice.js';
import { hasTimeOfDay, isDate64 } from './date64.js';
import type { Decoder } from './decoder.js';
import { decoderOf, decodeValues } from './decoders.js';
import { DictionaryEntries } from './dictionary-entries.js';
import { ViewBuffers } from './string-decoders.js';

/** `nextPiece` is called only when the last one is used up, and gives one that has rows. */
export class ArrowCursor implements ColumnCursor {
  private readonly viewBuffers: ViewBuffers;
  private readonly dictionary: DictionaryEntries;
  private piece?: ArrowData;
  private rowInPiece = 0;
  private row = 0;

  constructor(
    private readonly name: string,
    private readonly nextPiece: () => ArrowData,
    private readonly decoder: Decoder,
    request: ReadRequest,
  ) {
    this.viewBuffers = new ViewBuffers(new Scratch(request.heap, request.arena), false);
    this.dictionary = new DictionaryEntries(name, decoder, request);
  }

  prepare(): number {
    const { type, length, dictionary } = this.currentPiece();
    if (type.indices && this.rowInPiece === 0 && !this.dictionary.load(dictionary?.data ?? [])) return 0;
    return length - this.rowInPiece;
  }

  read(count: number, scratch: Scratch): Vector {
    const { decoder, name, row: firstRow } = this;
    const piece = this.currentPiece();
    const blame = (row: number, problem: string): Error => badValue(name, firstRow + row, problem);
    const slice = new DataSlice(piece, this.rowInPiece, count, scratch, blame);
    this.rowInPiece += count;
    this.row += count;
    if (piece.type.indices) return this.dictionary.lookUp(slice, piece.type.indices);
    return new FlatVector(decoder.type, decodeValues(decoder, slice, this.viewBuffers), slice.validity);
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
  const { typeId, bitWidth, byteWidth, isSigned, precision, scale, unit } = valueTypeOf(type);
  return [typeId, bitWidth, byteWidth, isSigned, precision, scale, unit].join();
}

/** `target` is the type of the column that the values go into. */
export function columnDecoderOf(type: ArrowType, target?: SqlType): Decoder | undefined {
  return decoderOf(valueTypeOf(type), target);
}

export function describeType(type: ArrowType): string {
  const { typeId, precision, scale } = valueTypeOf(type);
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
  const decoder = columnDecoderOf(type, isDate64(type) && data.some(hasTimeOfDay) ? TIMESTAMP : target);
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
