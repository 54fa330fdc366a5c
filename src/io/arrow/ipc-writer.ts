import type * as Arrow from 'apache-arrow';
import type { FormatWriter, StartWriter, WriteRequest } from '../output/format-writer.js';
import { arrowSchemaOf } from './arrow-schema.js';
import { ArrowWriter, FULL_BATCH_ROWS } from './arrow-writer.js';
import { loadArrow } from './load-arrow.js';
import { sinkInto } from './to-ipc.js';

/** `arrows` and `stream` stand for the stream format, and every other name for the file format. */
function ipcWriter(arrow: typeof Arrow, { columns, formatName, heap }: WriteRequest): FormatWriter {
  const pieces: Uint8Array[] = [];
  const ipc = ['arrows', 'stream'].includes(formatName)
    ? new arrow.RecordBatchStreamWriter()
    : new arrow.RecordBatchFileWriter();
  ipc.reset(sinkInto(arrow, pieces), arrowSchemaOf(arrow, columns));
  const batches = new ArrowWriter(arrow, heap, columns);
  return {
    append(chunk, scratch) {
      batches.append(chunk, scratch);
      if (batches.bufferedRows >= FULL_BATCH_ROWS) ipc.write(batches.takeBatch());
      return pieces.splice(0);
    },
    finish() {
      while (batches.bufferedRows > 0) ipc.write(batches.takeBatch());
      ipc.finish();
      return pieces;
    },
  };
}

export async function loadIpcWriter(): Promise<StartWriter> {
  const arrow = await loadArrow();
  return (request) => ipcWriter(arrow, request);
}
