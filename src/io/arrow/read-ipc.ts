import { fileOfContent } from '../../types/memory-file.js';
import type { Heap } from '../../wasm/heap.js';
import { Pacer } from '../files/pacer.js';
import { Source } from '../files/source.js';
import { columnDecoderOf, unsupportedColumn } from './arrow-column.js';
import type { ArrowBatch, ArrowBatches } from './arrow-shapes.js';
import { batchesOf } from './ipc-batches.js';
import { indexIpc } from './ipc-index.js';

/** Bytes that a program handed over, in the stream or the file format. Their buffers are viewed, not copied. */
export async function readIpc(bytes: Uint8Array, heap: Heap): Promise<ArrowBatches> {
  const file = fileOfContent(bytes);
  const source = new Source('The data', file);
  const pacer = new Pacer(undefined);
  try {
    const index = await indexIpc(source, file, pacer);
    for (const { name, type } of index.fields) if (!columnDecoderOf(type)) throw unsupportedColumn(name, type);
    const batches: ArrowBatch[] = [];
    for await (const batch of batchesOf(file, index, [...index.fields.keys()], pacer, heap)) batches.push(batch);
    return { schema: index, batches };
  } catch (cause) {
    throw source.blame(cause, 'cannot be read as Arrow IPC');
  }
}
