import type { Pointer } from '../../wasm/heap.js';
import type { Expander } from '../compression/expander.js';
import type { NamedFile } from '../files/source.js';

/** Tells whether something that a reader waits for has come. Whoever brings it wakes the query. */
export type Arrival = () => boolean;

/** Work in steps, some of which end in a wait. */
export type Reading<Result> = Generator<Arrival | undefined, Result>;

/** What the cursors of one row group have in common. */
export interface GroupContext {
  readonly source: NamedFile;
  readonly fileSize: number;
  /** Owns whatever the cursors allocate. */
  readonly arena: Pointer;
  readonly expander: Expander;
  readonly counters: { pagesDecoded: number };
  /** Asks for bytes of the file. The target has `READ_SPARE_BYTES` after them, and must stay until they arrive. */
  fetch(start: number, length: number, target: Pointer): Arrival;
  /** A failure is thrown by the arrival. */
  waitFor(work: Promise<void>): Arrival;
}

export const READ_SPARE_BYTES = 8;

export function damagedPage(): Error {
  return new Error('a page is damaged');
}
