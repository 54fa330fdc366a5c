import type { AsyncByteQueue, Table } from 'apache-arrow';
import type { Pacer } from '../files/pacer.js';
import type { ArrowModule } from './load-arrow.js';

const STEP_BYTES = 2 ** 20;

/** Where an IPC writer leaves its bytes. They are mostly views of the batches' own buffers. */
export function sinkInto(arrow: ArrowModule, pieces: Uint8Array[]): AsyncByteQueue {
  return Object.assign(new arrow.AsyncByteQueue(), { write: (bytes: Uint8Array) => void pieces.push(bytes) });
}

/** Writes the IPC stream format in steps. `tableToIPC` would hold the event loop for the whole copy. */
export async function toIpc(arrow: ArrowModule, table: Table, pacer: Pacer): Promise<Uint8Array> {
  const pieces: Uint8Array[] = [];
  new arrow.RecordBatchStreamWriter().reset(sinkInto(arrow, pieces)).writeAll(table);
  const bytes = new Uint8Array(pieces.reduce((sum, { length }) => sum + length, 0));
  let filled = 0;
  for (const piece of pieces) {
    for (let start = 0; start < piece.length; start += STEP_BYTES) {
      if (filled + start >= STEP_BYTES) await pacer.untilReady();
      bytes.set(piece.subarray(start, start + STEP_BYTES), filled + start);
    }
    filled += piece.length;
  }
  return bytes;
}
