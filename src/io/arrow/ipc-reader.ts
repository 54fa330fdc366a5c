import { MorselError } from '../../types/errors.js';
import type { Chunk } from '../../wasm/chunk.js';
import type { ChunkReader, ReadRequest } from '../../wasm/chunk-reader.js';
import type { Scratch } from '../../wasm/scratch.js';
import { ColumnReader } from '../column-reader.js';
import type { FileColumn } from '../files/file-input.js';
import { ReadAhead } from '../files/read-ahead.js';
import { rowProgress } from '../files/row-progress.js';
import type { Source } from '../files/source.js';
import { ArrowCursor } from './arrow-column.js';
import type { ArrowBatch, ArrowData } from './arrow-shapes.js';
import type { Decoder } from './decoder.js';

export interface IpcColumn extends FileColumn {
  readonly decoder?: Decoder;
}

/** The reader has one batch in memory, and one on its way. */
export class IpcReader implements ChunkReader {
  private readonly batches: ReadAhead<ArrowBatch>;
  private readonly columns: ColumnReader;
  private pieces: readonly ArrowData[] = [];
  private rowsInBatch = 0;

  constructor(
    private readonly source: Source,
    columns: readonly IpcColumn[],
    rowCount: number,
    batches: AsyncGenerator<ArrowBatch, void>,
    request: ReadRequest,
  ) {
    const cursors = request.columns.map((position, index) => {
      const { name, decoder } = columns[position];
      if (!decoder) throw new Error('a column that is not supported was read');
      return new ArrowCursor(name, () => this.pieces[index], decoder, request);
    });
    this.columns = new ColumnReader(cursors, rowCount, rowProgress(source, rowCount, request));
    this.batches = new ReadAhead(batches, request.wake);
  }

  get isDone(): boolean {
    return this.columns.isDone;
  }

  get isReady(): boolean {
    return this.rowsInBatch > 0 || this.batches.isReady;
  }

  read(scratch: Scratch, maxRows: number): Chunk | undefined {
    if (this.rowsInBatch === 0) {
      const { data } = this.batches.take() as ArrowBatch;
      [this.pieces, this.rowsInBatch] = [data.children, data.length];
    }
    try {
      const chunk = this.columns.read(scratch, Math.min(maxRows, this.rowsInBatch));
      this.rowsInBatch -= chunk?.rowCount ?? 0;
      return chunk;
    } catch (error) {
      throw error instanceof MorselError && error.code === 'CONVERSION'
        ? this.source.error(error.code, error.message)
        : error;
    }
  }

  close(): void {
    this.batches.close();
  }
}
