import type { ScanRequest, UserTable } from '../../functions/user/definitions.js';
import { foldName } from '../../storage/schema.js';
import { MorselError } from '../../types/errors.js';
import { didYouMean } from '../../types/nearest-match.js';
import type { YieldToHost } from '../../types/platform.js';
import type { Column } from '../../types/sql-type.js';
import type { Value } from '../../types/value.js';
import { Chunk } from '../../wasm/chunk.js';
import type { ChunkReader, Input, ReadRequest } from '../../wasm/chunk-reader.js';
import type { Pointer } from '../../wasm/heap.js';
import { Scratch } from '../../wasm/scratch.js';
import { nullVector, vectorOf } from '../../wasm/values.js';
import { type DataInput, openData } from '../data-input.js';
import { Pacer } from '../files/pacer.js';
import { readCells } from '../rows/nested-cells.js';
import { batchesOfScan } from './scan-batches.js';
import { filtersOf } from './scan-filters.js';
import { castIfNeeded } from './to-vector.js';
import { textOfThrown, userError } from './user-errors.js';

/** Nothing is known of its size. It is taken to be larger than a lookup table, so that a join with one streams it. */
const ASSUMED_ROWS = 100_000;

interface OpenBatch {
  readonly reader: ChunkReader;
  readonly arena: Pointer;
  /** Where the reader's chunks have each column that is wanted, or -1. */
  readonly places: readonly number[];
}

/** Runs one scan. It asks for a batch only when the last has been read, which is all the back-pressure that it needs. */
class ScanReader implements ChunkReader {
  isDone = false;
  private readonly controller = new AbortController();
  private readonly batches: AsyncGenerator<DataInput, void>;
  private readonly wanted: readonly Column[];
  private readonly subject: string;
  /** Takes what has come: a batch, the end or a failure. */
  private arrival?: () => void;
  private isWaiting = false;
  private batch?: OpenBatch;

  constructor(
    private readonly table: UserTable,
    hints: Pick<ScanRequest, 'args' | 'filters'>,
    private readonly request: ReadRequest,
    private readonly yieldToHost: YieldToHost,
  ) {
    this.subject = `The table function ${table.name}`;
    this.wanted = request.columns.map((position) => table.columns[position]);
    // An object of columns could not say how many rows it has without one.
    const columns = (this.wanted.length > 0 ? this.wanted : table.columns.slice(0, 1)).map(({ name }) => name);
    this.batches = this.scan({ ...hints, columns, signal: this.controller.signal });
  }

  get isReady(): boolean {
    return !this.isWaiting;
  }

  read(scratch: Scratch, maxRows: number): Chunk | undefined {
    const { arrival, batch } = this;
    this.arrival = undefined;
    try {
      if (arrival) arrival();
      else if (batch && !batch.reader.isDone) return this.readBatch(batch, scratch, maxRows);
      else this.fetch();
      return undefined;
    } catch (error) {
      throw error instanceof MorselError && error.code === 'CONVERSION' ? this.badRows(error) : error;
    }
  }

  close(): void {
    this.batch?.reader.close();
    if (this.isDone) return;
    this.isDone = true;
    // The user's code must not run inside a driver's step. Nobody is left to hear of a failure to close.
    queueMicrotask(() => {
      this.controller.abort();
      this.batches.return().catch(() => {});
    });
  }

  private async *scan(request: ScanRequest): AsyncGenerator<DataInput, void> {
    const pacer = new Pacer(request.signal, this.yieldToHost);
    for await (const data of this.yielded(request)) {
      yield await openData(data, this.request.heap, this.table.columns, pacer);
      await pacer.untilReady();
    }
  }

  private async *yielded(request: ScanRequest): AsyncGenerator<unknown, void> {
    try {
      yield* batchesOfScan(await this.table.scan(request), request.signal);
    } catch (cause) {
      throw userError('IO', this.subject, `failed: ${textOfThrown(cause)}`, cause);
    }
  }

  private async fetch(): Promise<void> {
    this.isWaiting = true;
    // The user's code must not run inside a driver's step.
    await undefined;
    try {
      const { done, value } = await this.batches.next();
      this.arrival = () => {
        if (done) this.isDone = true;
        else this.openBatch(value);
      };
    } catch (error) {
      this.arrival = () => {
        throw error;
      };
    }
    this.isWaiting = false;
    if (!this.isDone) this.request.wake();
  }

  private openBatch(input: DataInput): void {
    const { request, batch, table } = this;
    batch?.reader.close();
    this.batch = undefined;
    if (batch) request.heap.free(batch.arena);
    const given = input.columns.map(({ name }) => foldName(name));
    const positions = this.wanted.map(({ name }) => given.indexOf(foldName(name)));
    // A column that is not declared is passed over, unless it may be the misspelling of one that is missed.
    const declared = table.columns.map(({ name }) => foldName(name));
    const stray = positions.includes(-1) && input.columns.find((_, position) => !declared.includes(given[position]));
    if (stray) {
      const problem = `gave the column "${stray.name}", which it does not declare.${didYouMean(stray.name, declared)}`;
      throw userError('BINDER', this.subject, problem);
    }
    const columns = positions.filter((position) => position >= 0);
    const arena = request.heap.createArena(request.arena);
    const places = positions.map((position) => columns.indexOf(position));
    this.batch = { reader: input.open({ ...request, arena, columns }), arena, places };
  }

  private readBatch({ reader, places }: OpenBatch, scratch: Scratch, maxRows: number): Chunk | undefined {
    const chunk = reader.read(scratch, maxRows);
    if (!chunk) return undefined;
    const { columns, rowCount } = chunk;
    const vectors = this.wanted.map(({ type }, index) =>
      places[index] < 0
        ? nullVector(scratch, type, rowCount)
        : castIfNeeded(columns[places[index]], type, rowCount, scratch),
    );
    return new Chunk(vectors, rowCount);
  }

  private badRows({ message }: MorselError): MorselError {
    return userError('CONVERSION', this.subject, `gave a batch that does not fit its columns. ${message}`);
  }
}

/** The rows of one call of a table function. Each reading of them runs its scan anew. */
export function tableInput(table: UserTable, values: readonly Value[], yieldToHost: YieldToHost): Input {
  return {
    columns: table.columns,
    estimatedRows: ASSUMED_ROWS,
    open(request) {
      const scratch = new Scratch(request.heap, request.arena);
      const args = table.args.map((type, at) => readCells(vectorOf(scratch, type, [values[at]]), 1, {}, scratch)[0]);
      const filters = filtersOf(request.hints ?? [], table.columns, scratch);
      scratch.release();
      return new ScanReader(table, { args, filters }, request, yieldToHost);
    },
  };
}
