import type { Chunk } from '../../wasm/chunk.js';
import type { ChunkReader } from '../../wasm/chunk-reader.js';
import type { Scratch } from '../../wasm/scratch.js';
import type { RecordWatcher } from './csv-records.js';
import { LABEL_COLUMNS, looksOdd } from './labels.js';

/**
 * Reads a stream whose end could not be looked at beforehand. If its last row turns out to look like a total, the rows
 * do not end until `check` has judged that, and a failure of it is the reader's.
 */
export class EndCheck implements ChunkReader {
  private readonly rows: ChunkReader;
  private state: 'plain' | 'odd' | 'checking' | { readonly failure: unknown } = 'plain';
  private isClosed = false;

  constructor(
    openRows: (watcher: RecordWatcher) => ChunkReader,
    private readonly check: () => Promise<unknown>,
    private readonly wake: () => void,
  ) {
    this.rows = openRows({
      onRows: (records, rowCount) => {
        this.state = looksOdd(records.fieldsOf(rowCount - 1, LABEL_COLUMNS)) ? 'odd' : 'plain';
      },
      onRagged: (records, { fault, text }) => records.reject(fault, () => text),
    });
  }

  get isDone(): boolean {
    return this.rows.isDone && this.state === 'plain';
  }

  get isReady(): boolean {
    return this.rows.isDone ? this.state !== 'checking' : this.rows.isReady;
  }

  read(scratch: Scratch, maxRows: number): Chunk | undefined {
    if (!this.rows.isDone) return this.rows.read(scratch, maxRows);
    if (typeof this.state === 'object') throw this.state.failure;
    if (this.state === 'odd') this.judge();
    return undefined;
  }

  close(): void {
    this.isClosed = true;
    this.rows.close();
  }

  private async judge(): Promise<void> {
    this.state = 'checking';
    this.state = await this.check().then(
      () => 'plain' as const,
      (failure: unknown) => ({ failure }),
    );
    if (!this.isClosed) this.wake();
  }
}
