// A record of the log is a head of 32 bytes, and then its changes, padded to 8. docs/storage.md has the format.

import { CHANGES, type Changes } from './changes-format.js';
import type { Checksums } from './checksums.js';
import type { ByteWriter } from './codec.js';
import { corrupt } from './damage.js';
import type { Header } from './header.js';

const AT = { checksum: 0, salt: 8, sequence: 16, flushedCount: 20, length: 24, changes: 32 };
const ALIGNMENT = 8;

export interface LogRecord {
  /** The record's position in the log, from 0. */
  readonly sequence: number;
  /** How many records had been flushed when it was written. */
  readonly flushedCount: number;
  readonly changes: Uint8Array;
}

function recordBytesFor(changeBytes: number): number {
  return AT.changes + Math.ceil(changeBytes / ALIGNMENT) * ALIGNMENT;
}

/** The bytes lie in the writer, until that is used again. */
export function encodeRecord(
  { sequence, flushedCount }: Omit<LogRecord, 'changes'>,
  changes: Changes,
  salt: bigint,
  checksums: Checksums,
  out: ByteWriter,
): Uint8Array {
  out.clear();
  out.zeros(AT.changes);
  CHANGES.write(out, changes);
  const end = out.length;
  out.zeros(recordBytesFor(end - AT.changes) - end);
  const { bytes, view } = out;
  view.setBigInt64(AT.salt, salt, true);
  view.setUint32(AT.sequence, sequence, true);
  view.setUint32(AT.flushedCount, flushedCount, true);
  view.setUint32(AT.length, end - AT.changes, true);
  view.setBigInt64(AT.checksum, checksums.of(bytes.subarray(AT.salt, end)), true);
  return bytes;
}

/** The records up to the first bad one. That is the end of the log, unless a later record says that it was flushed. */
export function recordsIn(log: Uint8Array, header: Header, file: string, checksums: Checksums): LogRecord[] {
  const view = new DataView(log.buffer, log.byteOffset, log.length);
  const saltStart = Number(BigInt.asUintN(32, header.salt));
  const recordAt = (at: number): LogRecord | undefined => {
    if (at + AT.changes > log.length || view.getUint32(at + AT.salt, true) !== saltStart) return undefined;
    const end = at + AT.changes + view.getUint32(at + AT.length, true);
    if (end > log.length || view.getBigInt64(at + AT.salt, true) !== header.salt) return undefined;
    if (view.getBigInt64(at + AT.checksum, true) !== checksums.of(log.subarray(at + AT.salt, end))) return undefined;
    return {
      sequence: view.getUint32(at + AT.sequence, true),
      flushedCount: view.getUint32(at + AT.flushedCount, true),
      changes: log.subarray(at + AT.changes, end),
    };
  };
  const records: LogRecord[] = [];
  let end = 0;
  for (let record = recordAt(0); record?.sequence === records.length; record = recordAt(end)) {
    records.push(record);
    end += recordBytesFor(record.changes.length);
  }
  for (let at = end; at < log.length; at += ALIGNMENT) {
    if ((recordAt(at)?.flushedCount ?? 0) > records.length)
      throw corrupt(file, `record ${records.length} of the log, at byte ${header.log.position + end}, cannot be read`);
  }
  return records;
}
