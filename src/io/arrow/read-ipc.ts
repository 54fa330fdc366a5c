import type { RecordBatch, Schema } from 'apache-arrow';
import { MorselError } from '../../types/errors.js';
import type { ArrowBatches } from './arrow-shapes.js';
import { checkIpc } from './check-ipc.js';
import { type ArrowModule, loadArrow } from './load-arrow.js';

/** Not `tableFromIPC`, which loses the schema of a file without rows, and ignores all streams after the first. */
function readBatches(arrow: ArrowModule, bytes: Uint8Array): ArrowBatches {
  let schema: Schema | undefined;
  const batches: RecordBatch[] = [];
  for (const reader of arrow.RecordBatchReader.readAll(bytes)) {
    schema ??= reader.schema;
    for (const batch of reader) {
      if (!arrow.util.compareSchemas(schema, reader.schema)) throw new Error('they hold two different schemas');
      batches.push(batch);
    }
    if (!reader.isFile()) continue;
    if (batches.length < (reader.footer?.numRecordBatches ?? 0)) throw new Error('a batch is missing');
    break;
  }
  if (!schema) throw new Error('they hold no schema');
  return { schema, batches };
}

/** In the stream or the file format. */
export async function readIpc(bytes: Uint8Array): Promise<ArrowBatches> {
  const arrow = await loadArrow();
  try {
    checkIpc(bytes);
    return readBatches(arrow, bytes);
  } catch (cause) {
    const reason = cause instanceof Error ? cause.message : String(cause);
    const code = reason.includes('compressed') ? 'UNSUPPORTED' : 'IO';
    throw new MorselError(code, `The bytes cannot be read as Arrow IPC: ${reason}`, { cause });
  }
}
