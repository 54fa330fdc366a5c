import type { Column } from '../../types/sql-type.js';
import type { Chunk } from '../../wasm/chunk.js';
import type { Heap } from '../../wasm/heap.js';
import type { Scratch } from '../../wasm/scratch.js';
import type { FileOptions } from '../files/file-options.js';

export interface WriteRequest {
  /** No two columns have the same name. */
  readonly columns: readonly Column[];
  /** The writer takes the options that it knows. */
  readonly options: FileOptions;
  /** What the SQL calls the format, or else the file's extension. */
  readonly formatName: string;
  readonly heap: Heap;
}

/** Each call starts a file. */
export type StartWriter = (request: WriteRequest) => FormatWriter;

/**
 * Turns rows into the bytes of a file. The pieces own their memory, and must be taken in the order of the calls. Long
 * work may be put off until a piece is asked for, but no longer touches the chunk or the scratch space then.
 */
export interface FormatWriter {
  append(chunk: Chunk, scratch: Scratch): Iterable<Uint8Array>;
  finish(): Iterable<Uint8Array>;
}
