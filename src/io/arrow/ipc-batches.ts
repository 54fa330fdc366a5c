import type { StoredFile } from '../../types/platform.js';
import type { Heap } from '../../wasm/heap.js';
import { viewOf } from '../files/file-window.js';
import type { Pacer } from '../files/pacer.js';
import { joiningReads } from '../files/range-queue.js';
import type { ArrowBatch, ArrowData } from './arrow-shapes.js';
import { damagedMetadata } from './flat-table.js';
import type { IpcBatch, IpcIndex } from './ipc-index.js';
import { addExtents, type Extent, extentOf, type IpcField, type IpcType } from './ipc-schema.js';

const NO_EXTENT: Extent = { nodes: 0, buffers: 0, views: 0 };
/** This stands in place of a buffer's uncompressed length when it is stored as it is. */
const NOT_COMPRESSED = -1;

/** Batches are fetched together until they have this many bytes or buffers, so that small ones share round trips. */
const GROUP_BYTES = 2 ** 22;
const GROUP_BUFFERS = 4096;

/** A batch with the stored bytes of the buffers that are wanted, each at its own position. */
interface FetchedBatch extends IpcBatch {
  readonly stored: readonly Uint8Array[];
  /** Where compressed buffers are expanded. */
  readonly heap: Heap;
}

async function readBuffer(batch: FetchedBatch, index: number): Promise<Uint8Array> {
  const bytes = batch.stored[index];
  if (!batch.codec || bytes.length === 0) return bytes;
  const size = Number(viewOf(bytes).getBigInt64(0, true));
  const { CODECS, expandBytes } = await import('../compression/codecs.js');
  return size === NOT_COMPRESSED
    ? bytes.subarray(8)
    : expandBytes(CODECS[batch.codec], bytes.subarray(8), size, batch.heap);
}

/** Where the buffers start that come after columns of this extent. */
function bufferAfter({ viewBufferCounts }: IpcBatch, { buffers, views }: Extent): number {
  return viewBufferCounts.slice(0, views).reduce((total, count) => total + count, buffers);
}

type Dictionaries = Map<number | undefined, ArrowData[]>;

/** A column or a part of one, after others of the extent `before`. */
async function readData(
  batch: FetchedBatch,
  { type, dictionaryId }: Pick<IpcField, 'type' | 'dictionaryId'>,
  before: Extent,
  dictionaries: Dictionaries,
): Promise<ArrowData> {
  const [length, nullCount] = batch.nodes.slice(before.nodes * 2, before.nodes * 2 + 2);
  const own = extentOf(type.indices ?? type);
  const end = bufferAfter(batch, addExtents(before, own));
  if (!(length >= 0 && nullCount <= length) || end > batch.buffers.length / 2) throw damagedMetadata();
  const buffers: Uint8Array[] = [];
  for (let index = bufferAfter(batch, before); index < end; index++) buffers.push(await readBuffer(batch, index));
  const [nullBitmap, second, ...rest] = buffers;
  const children: ArrowData[] = [];
  let start = addExtents(before, own);
  for (const child of type.children ?? []) {
    children.push(await readData(batch, child, start, dictionaries));
    start = addExtents(start, child);
  }
  const dictionary = type.dictionary && { type: type.dictionary, data: dictionaries.get(dictionaryId) ?? [] };
  const data = { type, length, offset: 0, nullCount, nullBitmap, children, dictionary };
  return own.buffers === 3 || children.length > 0
    ? { ...data, valueOffsets: second, values: rest[0] }
    : { ...data, values: second, variadicBuffers: rest };
}

/** The types of the entries of the dictionaries that these fields need, by their ids. */
function dictionaryTypesOf(fields: readonly IpcField[]): [number | undefined, IpcType][] {
  return fields.flatMap(({ type: { dictionary, children = [] }, dictionaryId }) =>
    dictionary
      ? [[dictionaryId, dictionary], ...dictionaryTypesOf(dictionary.children ?? [])]
      : dictionaryTypesOf(children),
  );
}

/** The positions of some buffers of a batch. */
type Span = readonly [first: number, end: number];

/** Asks for the wanted buffers of a group of batches all at once. */
async function* fetchBatches(
  file: StoredFile,
  batches: readonly IpcBatch[],
  wantedIn: (batch: IpcBatch) => readonly Span[],
  heap: Heap,
): AsyncGenerator<FetchedBatch, void> {
  for (let next = 0; next < batches.length; ) {
    const group: FetchedBatch[] = [];
    const reads: (() => Promise<unknown>)[] = [];
    for (let bytes = 0; next < batches.length && bytes < GROUP_BYTES && reads.length < GROUP_BUFFERS; next++) {
      const batch = batches[next];
      const stored: Uint8Array[] = [];
      for (const [first, end] of wantedIn(batch)) {
        for (let index = first; index < end; index++) {
          const [offset, length] = batch.buffers.slice(index * 2, index * 2 + 2);
          const start = batch.bodyStart + offset;
          stored[index] = new Uint8Array(0);
          if (length === 0) continue;
          if (!(offset >= 0 && length > 0 && start + length <= batch.bodyEnd)) throw damagedMetadata();
          bytes += length;
          reads.push(async () => {
            stored[index] = await file.read(start, start + length);
          });
        }
      }
      group.push({ ...batch, stored, heap });
    }
    await Promise.all(reads.map((read) => read()));
    yield* group;
  }
}

/** The batches that have rows, each with only these columns. No other buffer is asked for or decompressed. */
export async function* batchesOf(
  file: StoredFile,
  { fields, batches }: IpcIndex,
  columns: readonly number[],
  pacer: Pacer,
  heap: Heap,
): AsyncGenerator<ArrowBatch, void> {
  const starts = [NO_EXTENT];
  for (const [position, field] of fields.entries()) starts.push(addExtents(starts[position], field));
  const whole = starts[fields.length];
  const dictionaries: Dictionaries = new Map();
  const dictionaryTypes = new Map(dictionaryTypesOf(columns.map((column) => fields[column])));
  const wantedIn = (batch: IpcBatch): Span[] => {
    if (batch.dictionary) return dictionaryTypes.has(batch.dictionary.id) ? [[0, batch.buffers.length / 2]] : [];
    if (batch.nodes.length !== whole.nodes * 2 || batch.buffers.length !== bufferAfter(batch, whole) * 2)
      throw damagedMetadata();
    if (batch.rowCount === 0) return [];
    return columns.map((column) => [bufferAfter(batch, starts[column]), bufferAfter(batch, starts[column + 1])]);
  };
  for await (const batch of fetchBatches(joiningReads(file), batches, wantedIn, heap)) {
    if (batch.dictionary) {
      const { id, isDelta } = batch.dictionary;
      const type = dictionaryTypes.get(id);
      const earlier = (isDelta && dictionaries.get(id)) || [];
      if (type) dictionaries.set(id, [...earlier, await readData(batch, { type }, NO_EXTENT, dictionaries)]);
      continue;
    }
    if (batch.rowCount === 0) continue;
    const children: ArrowData[] = [];
    for (const column of columns) {
      await pacer.untilReady();
      if (batch.nodes[starts[column].nodes * 2] !== batch.rowCount) throw damagedMetadata();
      children.push(await readData(batch, fields[column], starts[column], dictionaries));
    }
    yield { data: { length: batch.rowCount, children } };
  }
}
