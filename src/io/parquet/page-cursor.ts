import { RunCursorLayout } from '../../bindings/generated.js';
import { BOOLEAN } from '../../types/sql-type.js';
import type { ReadRequest } from '../../wasm/chunk-reader.js';
import type { Pointer } from '../../wasm/heap.js';
import { Scratch } from '../../wasm/scratch.js';
import { nullVector } from '../../wasm/values.js';
import { DictionaryVector, FlatVector, type Vector } from '../../wasm/vector.js';
import type { ColumnCursor } from '../data-column.js';
import { ReadAhead } from '../files/read-ahead.js';
import type { Source } from '../files/source.js';
import type { ParquetColumn } from './columns.js';
import type { Entries, LeafCursor } from './entries.js';
import type { Page } from './pages.js';
import type { ParquetDecoder } from './parquet-types.js';
import { copyIn, damagedPage, PlainValues, toPlain } from './plain-values.js';

/** Gives the next numbers of a stream of runs. */
type Runs = (count: number, scratch: Scratch) => Pointer;

function runsOf(bytes: Uint8Array, bitWidth: number, limit: number, storage: Scratch): Runs {
  const { heap } = storage;
  if (bitWidth > 32) throw damagedPage();
  const start = copyIn(bytes, storage);
  const cursor = storage.allocateZeroed(RunCursorLayout.byteLength);
  heap.set(cursor + RunCursorLayout.at, start);
  heap.set(cursor + RunCursorLayout.end, start + bytes.length);
  heap.set(cursor + RunCursorLayout.bitWidth, bitWidth);
  return (count, scratch) => {
    const numbers = scratch.allocate(count * 4);
    if (!heap.kernels.readRuns(cursor, limit, count, numbers)) throw damagedPage();
    return numbers;
  };
}

function levelsOf(bytes: Uint8Array, highest: number, storage: Scratch): Runs {
  return runsOf(bytes, 32 - Math.clz32(highest), highest + 1, storage);
}

export function blamingFile<Result>(source: Source, { name }: ParquetColumn, work: () => Result): Result {
  try {
    return work();
  } catch (cause) {
    throw source.blame(cause, `column "${name}" cannot be read`);
  }
}

/** Reads one leaf, with one page in memory and one on its way. Outside lists, its entries are rows. */
export class PageCursor implements ColumnCursor, LeafCursor {
  private readonly pages: ReadAhead<Page>;
  private readonly pageStorage: Scratch;
  private readonly dictionaryStorage: Scratch;
  private dictionary?: { readonly entries: FlatVector; readonly count: number };
  private entriesLeft = 0;
  private rowsOfGroup?: number;
  private repetitions?: Runs;
  private definitions?: Runs;
  /** The values of that many entries that are not NULL. */
  private values: (count: number, scratch: Scratch) => FlatVector | DictionaryVector = () => {
    throw damagedPage();
  };

  constructor(
    private readonly source: Source,
    private readonly column: ParquetColumn,
    private readonly decoder: ParquetDecoder,
    pages: AsyncGenerator<Page, void>,
    { heap, arena, wake }: ReadRequest,
  ) {
    this.pages = new ReadAhead(pages, wake);
    this.pageStorage = new Scratch(heap, arena);
    this.dictionaryStorage = new Scratch(heap, arena);
  }

  get isReady(): boolean {
    return this.entriesLeft > 0 || this.pages.isReady;
  }

  /** How many rows the row group should have had, if its last entry has just been read. */
  get rowsOfEndedGroup(): number | undefined {
    return this.entriesLeft === 0 ? this.rowsOfGroup : undefined;
  }

  prepare(): number {
    if (this.entriesLeft > 0) return this.entriesLeft;
    blamingFile(this.source, this.column, () => {
      const page = this.pages.take();
      if (!page) throw damagedPage();
      if (page.isDictionary) this.loadDictionary(page);
      else this.loadEntries(page);
    });
    return 0;
  }

  read(count: number, scratch: Scratch): Vector {
    return this.readEntries(count, scratch).values;
  }

  readEntries(count: number, scratch: Scratch): Entries {
    this.entriesLeft -= count;
    return blamingFile(this.source, this.column, () => {
      const repetitions = this.repetitions?.(count, scratch) ?? 0;
      const definitions = this.definitions?.(count, scratch) ?? 0;
      const values = definitions ? this.spreadValues(definitions, count, scratch) : this.values(count, scratch);
      return { count, repetitions, definitions, values };
    });
  }

  close(): void {
    this.pages.close();
  }

  private loadDictionary({ count, open }: Page): void {
    const storage = this.dictionaryStorage;
    storage.reset();
    this.dictionary = { entries: this.plain(open().values, storage).read(count, storage), count };
  }

  private loadEntries({ count, encoding, rowsOfGroup, open }: Page): void {
    const { pageStorage: storage, dictionary } = this;
    const { element, depth, defined } = this.column;
    const { repetitions, definitions, values } = open();
    storage.reset();
    this.entriesLeft = count;
    this.rowsOfGroup = rowsOfGroup;
    this.repetitions = repetitions && levelsOf(repetitions, depth, storage);
    this.definitions = definitions && levelsOf(definitions, defined, storage);
    if (dictionary && encoding.endsWith('DICTIONARY')) {
      const codes = runsOf(values.subarray(1), values[0], dictionary.count, storage);
      this.values = (taken, scratch) => new DictionaryVector(dictionary.entries, codes(taken, scratch), taken, scratch);
    } else if (encoding === 'RLE') {
      if (element.type !== 'BOOLEAN') throw damagedPage();
      const booleans = runsOf(values.subarray(4), 1, 2, storage);
      this.values = (taken, scratch) => new FlatVector(BOOLEAN, booleans(taken, scratch), 0);
    } else {
      const valueCount = definitions && encoding !== 'PLAIN' ? this.countValues(definitions, count) : count;
      const plain = this.plain(toPlain(element, encoding, values, valueCount), storage);
      this.values = (taken, scratch) => plain.read(taken, scratch);
    }
  }

  private countValues(definitions: Uint8Array, count: number): number {
    const storage = this.pageStorage;
    return this.presenceOf(levelsOf(definitions, this.column.defined, storage)(count, storage), count, storage)
      .valueCount;
  }

  /** Which entries have a value, as flags and as bits. */
  private presenceOf(
    definitions: Pointer,
    count: number,
    scratch: Scratch,
  ): { flags: Pointer; validity: Pointer; valueCount: number } {
    const { kernels } = scratch.heap;
    const { defined } = this.column;
    const flags = defined > 1 ? scratch.allocate(count * 4) : definitions;
    if (defined > 1) kernels.markHighest(definitions, count, defined, flags);
    const validity = scratch.allocateBitmap(count);
    kernels.packBooleans(flags, count, validity);
    return { flags, validity, valueCount: kernels.countBits(validity, count) };
  }

  private spreadValues(definitions: Pointer, count: number, scratch: Scratch): Vector {
    const { type } = this.decoder;
    const { flags, validity, valueCount } = this.presenceOf(definitions, count, scratch);
    if (valueCount === 0) return nullVector(scratch, type, count);
    const values = this.values(valueCount, scratch);
    if (valueCount === count) return values;
    const [entries, codes] = values instanceof FlatVector ? [values, 0] : [values.entries, values.codes];
    const spread = scratch.allocate(count * 4);
    scratch.heap.kernels.spreadCodes(flags, codes, count, spread);
    return new FlatVector(type, new DictionaryVector(entries, spread, count, scratch).flat().data, validity);
  }

  private plain(bytes: Uint8Array, storage: Scratch): PlainValues {
    const { source, column, decoder } = this;
    return new PlainValues(bytes, column.element, decoder, storage, (_, problem) =>
      source.error('CONVERSION', `a value of column "${column.name}" ${problem}`),
    );
  }
}
