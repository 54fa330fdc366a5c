import type { Encoding } from 'hyparquet';
import { widthOf } from '../../types/sql-type.js';
import type { Pointer } from '../../wasm/heap.js';
import type { Scratch } from '../../wasm/scratch.js';
import { nullVector } from '../../wasm/values.js';
import { FlatVector, type Vector } from '../../wasm/vector.js';
import { type Span, spanAfter } from '../compression/expander.js';
import type { ParquetColumn } from './columns.js';
import { type ValueReader, valueReader } from './encodings.js';
import type { Entries } from './entries.js';
import type { LeafDecoder } from './leaf-decoder.js';
import type { PageDictionary } from './page-dictionary.js';
import { damagedPage } from './reading.js';
import { Runs } from './runs.js';

/** A data page once it has been decompressed. A kind of level that can only be 0 is left out. */
export interface PageContent {
  readonly entryCount: number;
  readonly encoding: Encoding;
  readonly repetitions?: Span;
  readonly definitions?: Span;
  readonly values: Span;
}

interface Presence {
  readonly definitions: Pointer;
  /** This is 0 if every entry has a value. */
  readonly validity: Pointer;
  readonly valueCount: number;
}

/** A place in a data page. Its repetition levels are read by themselves, since they tell how far a row reaches. */
export class DataPage {
  entriesLeft: number;
  readonly repetitions?: Runs;
  private readonly definitions?: Runs;
  private readonly coded?: { readonly codes: Runs; readonly dictionary: PageDictionary };
  private readValues?: ValueReader;

  constructor(
    private readonly content: PageContent,
    private readonly column: ParquetColumn,
    private readonly decode: LeafDecoder,
    dictionary: PageDictionary | undefined,
    private readonly storage: Scratch,
  ) {
    const { entryCount, encoding, repetitions, definitions, values } = content;
    this.entriesLeft = entryCount;
    this.repetitions = repetitions && Runs.ofLevels(repetitions, column.depth, storage);
    this.definitions = definitions && Runs.ofLevels(definitions, column.defined, storage);
    if (!encoding.endsWith('DICTIONARY')) return;
    if (!dictionary) throw damagedPage();
    const bitWidth = values.length > 0 ? storage.heap.u8[values.start] : 0;
    this.coded = { codes: new Runs(spanAfter(values, 1), bitWidth, dictionary.count, storage), dictionary };
  }

  /** The definition levels are sure to come only if they are asked for. */
  read(count: number, withLevels: boolean, scratch: Scratch): Entries {
    const { definitions, validity, valueCount } = this.readPresence(count, withLevels, scratch);
    const { coded } = this;
    const values = coded
      ? coded.dictionary.vectorOf(coded.codes.read(valueCount, scratch), validity, count, scratch)
      : this.spreadValues(valueCount, validity, count, scratch);
    return { count, repetitions: 0, definitions, isFull: !validity, values };
  }

  skip(count: number, scratch: Scratch): void {
    const { valueCount } = this.readPresence(count, false, scratch);
    if (this.coded) this.coded.codes.read(valueCount, scratch);
    else if (valueCount > 0) this.values(valueCount, scratch);
  }

  /** A page of NULLs may lack even the header of its encoding. */
  private get values(): ValueReader {
    const { encoding, values, entryCount } = this.content;
    this.readValues ??= valueReader(this.column.element, encoding, values, entryCount, this.storage);
    return this.readValues;
  }

  private readPresence(count: number, withLevels: boolean, scratch: Scratch): Presence {
    this.entriesLeft -= count;
    if (!this.definitions) return { definitions: 0, validity: 0, valueCount: count };
    const { defined } = this.column;
    const bitmap = scratch.allocateBitmap(count);
    const definitions = withLevels || defined > 1 ? this.definitions.read(count, scratch) : 0;
    const valueCount = definitions
      ? scratch.heap.kernels.markDefined(definitions, count, defined, bitmap)
      : this.definitions.readBits(count, bitmap, scratch);
    return { definitions, validity: valueCount < count ? bitmap : 0, valueCount };
  }

  private spreadValues(valueCount: number, validity: Pointer, count: number, scratch: Scratch): Vector {
    const { type } = this.column;
    if (valueCount === 0) return nullVector(scratch, type, count);
    const values = this.decode(this.values(valueCount, scratch), valueCount, scratch);
    if (!validity) return values;
    const spread = scratch.allocate(count * widthOf(type));
    scratch.heap.kernels.spreadValues(widthOf(type), values.data, validity, count, 0, spread);
    return new FlatVector(type, spread, validity);
  }
}
