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
import type { ParquetColumn } from './footer.js';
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

/** Reads one column, with one page in memory and one on its way. */
export class PageCursor implements ColumnCursor {
  private readonly pages: ReadAhead<Page>;
  private readonly pageStorage: Scratch;
  private readonly dictionaryStorage: Scratch;
  private dictionary?: { readonly entries: FlatVector; readonly count: number };
  private rowsLeft = 0;
  /** 1 for each row with a value. */
  private nullFlags?: Runs;
  /** The values of that many rows that are not NULL. */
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
    return this.rowsLeft > 0 || this.pages.isReady;
  }

  prepare(): number {
    if (this.rowsLeft > 0) return this.rowsLeft;
    this.blamingFile(() => {
      const page = this.pages.take();
      if (!page) throw damagedPage();
      if (page.isDictionary) this.loadDictionary(page);
      else this.loadRows(page);
    });
    return 0;
  }

  read(count: number, scratch: Scratch): Vector {
    this.rowsLeft -= count;
    return this.blamingFile(() => {
      const { kernels } = scratch.heap;
      const { type } = this.decoder;
      const flags = this.nullFlags?.(count, scratch);
      if (!flags) return this.values(count, scratch);
      const validity = scratch.allocateBitmap(count);
      kernels.packBooleans(flags, count, validity);
      const valueCount = kernels.countBits(validity, count);
      if (valueCount === 0) return nullVector(scratch, type, count);
      const values = this.values(valueCount, scratch);
      if (valueCount === count) return values;
      const [entries, codes] = values instanceof FlatVector ? [values, 0] : [values.entries, values.codes];
      const spread = scratch.allocate(count * 4);
      kernels.spreadCodes(flags, codes, count, spread);
      return new FlatVector(type, new DictionaryVector(entries, spread, count, scratch).flat().data, validity);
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

  private loadRows({ count, encoding, open }: Page): void {
    const { pageStorage: storage, dictionary } = this;
    const { element } = this.column;
    const { nullFlags, values } = open();
    storage.reset();
    this.rowsLeft = count;
    this.nullFlags = nullFlags && runsOf(nullFlags, 1, 2, storage);
    if (dictionary && encoding.endsWith('DICTIONARY')) {
      const codes = runsOf(values.subarray(1), values[0], dictionary.count, storage);
      this.values = (taken, scratch) => new DictionaryVector(dictionary.entries, codes(taken, scratch), taken, scratch);
    } else if (encoding === 'RLE') {
      if (element.type !== 'BOOLEAN') throw damagedPage();
      const booleans = runsOf(values.subarray(4), 1, 2, storage);
      this.values = (taken, scratch) => new FlatVector(BOOLEAN, booleans(taken, scratch), 0);
    } else {
      const valueCount = nullFlags && encoding !== 'PLAIN' ? this.countValues(nullFlags, count) : count;
      const plain = this.plain(toPlain(element, encoding, values, valueCount), storage);
      this.values = (taken, scratch) => plain.read(taken, scratch);
    }
  }

  private countValues(nullFlags: Uint8Array, rowCount: number): number {
    const storage = this.pageStorage;
    const validity = storage.allocateBitmap(rowCount);
    storage.heap.kernels.packBooleans(runsOf(nullFlags, 1, 2, storage)(rowCount, storage), rowCount, validity);
    return storage.heap.kernels.countBits(validity, rowCount);
  }

  private plain(bytes: Uint8Array, storage: Scratch): PlainValues {
    const { source, column, decoder } = this;
    return new PlainValues(bytes, column.element, decoder, storage, (_, problem) =>
      source.error('CONVERSION', `a value of column "${column.name}" ${problem}`),
    );
  }

  private blamingFile<Result>(work: () => Result): Result {
    try {
      return work();
    } catch (cause) {
      throw this.source.blame(cause, `column "${this.column.name}" cannot be read`);
    }
  }
}
