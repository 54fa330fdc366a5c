import type { StoredFile } from '../../types/platform.js';
import { asciiOf, FileWindow, viewOf } from '../files/file-window.js';
import type { Pacer } from '../files/pacer.js';
import { joiningReads } from '../files/range-queue.js';
import type { Source } from '../files/source.js';
import { damagedMetadata, FlatTable } from './flat-table.js';
import { fieldsOf, type IpcField, OLDEST_VERSION } from './ipc-schema.js';

/** A batch of rows, or of a dictionary's entries. */
export interface IpcBatch {
  readonly rowCount: number;
  /** The length and the count of NULLs of each column. */
  readonly nodes: readonly number[];
  /** The offset in the body and the length of each. */
  readonly buffers: readonly number[];
  readonly viewBufferCounts: readonly number[];
  readonly codec?: string;
  readonly bodyStart: number;
  readonly bodyEnd: number;
  readonly dictionary?: { readonly id: number; readonly isDelta: boolean };
}

/** All the metadata of an IPC stream or file. */
export interface IpcIndex {
  readonly fields: readonly IpcField[];
  readonly batches: readonly IpcBatch[];
  /** This is false for a stream without its end marker, which may have been cut between two batches. */
  readonly isWhole: boolean;
}

const Message = { Version: 0, Kind: 1, Header: 2, BodyLength: 3 } as const;
const Kind = { Schema: 1, Dictionary: 2, Rows: 3 } as const;
const Batch = { Length: 0, Nodes: 1, Buffers: 2, Compression: 3, ViewBufferCounts: 4 } as const;
const DictionaryBatch = { Id: 0, Entries: 1, IsDelta: 2 } as const;
const Footer = { Version: 0, Schema: 1, Dictionaries: 2, Batches: 3 } as const;
const CODEC_NAMES = ['LZ4_FRAME', 'ZSTD'];
const FILE_MAGIC = 'ARROW1';
const CONTINUATION = -1;

interface Envelope {
  /** There is no message at the end of a stream. */
  readonly message?: FlatTable;
  readonly bodyStart: number;
  readonly bodyEnd: number;
}

/** How many messages of a file are asked for at once. */
const MESSAGES_AT_ONCE = 256;

/** `likelyEnd` is where the message's metadata should end, if that is known. */
async function readMessage(window: FileWindow, position: number, likelyEnd?: number): Promise<Envelope> {
  const numberAt = async (at: number): Promise<number> => viewOf(await window.read(at, 4, likelyEnd)).getInt32(0, true);
  const start = position + ((await numberAt(position)) === CONTINUATION ? 8 : 4);
  const length = await numberAt(start - 4);
  const bodyStart = start + length;
  const message = length === 0 ? undefined : FlatTable.rootOf(await window.read(start, length, likelyEnd));
  const bodyEnd = bodyStart + (message?.number(Message.BodyLength, 8) ?? 0);
  if (bodyEnd < bodyStart || bodyEnd > window.file.size) throw new Error('it is cut off or damaged');
  return { message, bodyStart, bodyEnd };
}

function batchOf({ message, bodyStart, bodyEnd }: Envelope): IpcBatch {
  const kind = message?.number(Message.Kind, 1);
  const header = message?.table(Message.Header);
  const batch = kind === Kind.Dictionary ? header?.table(DictionaryBatch.Entries) : header;
  if (!header || !batch || (kind !== Kind.Dictionary && kind !== Kind.Rows))
    throw new Error('it holds a message that is neither a schema nor a batch');
  const rowCount = batch.number(Batch.Length, 8);
  const nodes = batch.longs(Batch.Nodes, 2);
  const compression = batch.table(Batch.Compression);
  const codec = compression && CODEC_NAMES[compression.number(0, 1)];
  if (rowCount < 0 || nodes[0] !== rowCount || (compression && !codec)) throw damagedMetadata();
  const dictionary =
    kind === Kind.Dictionary
      ? { id: header.number(DictionaryBatch.Id, 8), isDelta: header.number(DictionaryBatch.IsDelta, 1) !== 0 }
      : undefined;
  const [buffers, viewBufferCounts] = [batch.longs(Batch.Buffers, 2), batch.longs(Batch.ViewBufferCounts, 1)];
  return { rowCount, nodes, buffers, viewBufferCounts, codec, bodyStart, bodyEnd, dictionary };
}

function readSchema(source: Source, schema: FlatTable | undefined, version: number): IpcField[] {
  if (!schema) throw damagedMetadata();
  if (version < OLDEST_VERSION) throw source.error('UNSUPPORTED', 'Arrow IPC from before Arrow 0.8 is not supported');
  if (schema.number(0, 2) !== 0) throw source.error('UNSUPPORTED', 'big-endian Arrow IPC is not supported');
  return fieldsOf(schema, version);
}

/** Streams may follow each other, if they have one schema. */
async function indexStream(source: Source, window: FileWindow, pacer: Pacer): Promise<IpcIndex> {
  let fields: IpcField[] | undefined;
  const batches: IpcBatch[] = [];
  let isWhole = false;
  for (let position = 0; position < window.file.size; await pacer.untilReady()) {
    const envelope = await readMessage(window, position);
    const { message } = envelope;
    position = envelope.bodyEnd;
    isWhole = !message;
    if (message?.number(Message.Kind, 1) === Kind.Schema) {
      const own = readSchema(source, message.table(Message.Header), message.number(Message.Version, 2));
      if (fields && JSON.stringify(fields) !== JSON.stringify(own)) throw new Error('it holds two different schemas');
      fields = own;
    } else if (!fields) break;
    else if (message) batches.push(batchOf(envelope));
  }
  if (!fields) throw new Error('it does not start with a schema');
  return { fields, batches, isWhole };
}

async function indexFile(source: Source, window: FileWindow, pacer: Pacer): Promise<IpcIndex> {
  const footerEnd = window.file.size - FILE_MAGIC.length - 4;
  const tail = await window.read(footerEnd, FILE_MAGIC.length + 4);
  if (asciiOf(tail.subarray(4)) !== FILE_MAGIC) throw new Error('it is cut off');
  const length = viewOf(tail).getInt32(0, true);
  const footer = FlatTable.rootOf(await window.read(footerEnd - length, length));
  const fields = readSchema(source, footer.table(Footer.Schema), footer.number(Footer.Version, 2, OLDEST_VERSION));
  const blocks = [...footer.longs(Footer.Dictionaries, 3), ...footer.longs(Footer.Batches, 3)];
  const batches: IpcBatch[] = [];
  const file = joiningReads(window.file);
  while (blocks.length > 0) {
    await pacer.untilReady();
    const some = blocks.splice(0, MESSAGES_AT_ONCE * 3);
    const reads: Promise<Envelope>[] = [];
    for (let at = 0; at < some.length; at += 3)
      reads.push(readMessage(new FileWindow(file), some[at], some[at] + some[at + 1]));
    batches.push(...(await Promise.all(reads)).map(batchOf));
  }
  return { fields, batches, isWhole: true };
}

export async function indexIpc(source: Source, file: StoredFile, pacer: Pacer): Promise<IpcIndex> {
  const window = new FileWindow(file);
  const magic = asciiOf(await window.read(0, FILE_MAGIC.length, 0));
  if (magic.startsWith('FEA1')) throw source.error('UNSUPPORTED', 'version 1 of Feather is not supported');
  return (magic === FILE_MAGIC ? indexFile : indexStream)(source, window, pacer);
}
