import type { Column } from '../../types/sql-type.js';
import type { Chunk } from '../../wasm/chunk.js';
import type { Heap } from '../../wasm/heap.js';
import type { Scratch } from '../../wasm/scratch.js';
import type { FileOptions } from '../files/file-options.js';

export interface WriteRequest {
  /** No two have one name. */
  readonly columns: readonly Column[];
  /** The writer takes those that it knows. */
  readonly options: FileOptions;
  /** What the SQL calls the format, or else the file's extension. */
  readonly formatName: string;
  readonly heap: Heap;
}

/**
 * Turns rows into the bytes of a file. The pieces own their memory, and must be taken in the order of the calls. Long
 * work may be put off until a piece is asked for, but touches no linear memory then.
 */
export interface FormatWriter {
  append(chunk: Chunk, scratch: Scratch): Iterable<Uint8Array>;
  finish(): Iterable<Uint8Array>;
}
