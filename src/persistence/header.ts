// A file starts with two copies of its header, each in a page of its own. docs/storage.md has the format.

import { MorselError } from '../types/errors.js';
import type { Checksums } from './checksums.js';
import { corrupt } from './damage.js';

export const FORMAT = 1;
/** Writes to one page never put another at risk. */
export const PAGE_BYTES = 4096;
const HEADER_BYTES = 72;
/** The length of a file that has only its headers. */
export const HEADERS_END: number = PAGE_BYTES + HEADER_BYTES;

const MAGIC = new TextEncoder().encode('morseldb');
const AT = {
  format: 8,
  manifestLength: 12,
  generation: 16,
  manifest: 24,
  manifestChecksum: 32,
  log: 40,
  logLength: 48,
  salt: 56,
  checksum: 64,
};

export interface Range {
  readonly position: number;
  readonly length: number;
}

export interface Extent extends Range {
  readonly checksum: bigint;
}

export interface Header {
  /** The generation counts checkpoints. */
  readonly generation: number;
  /** The manifest is empty in a file that has had no commit. */
  readonly manifest: Extent;
  /** The log is empty in a file that was closed. */
  readonly log: Range;
  /**
   * The log's records repeat this random number, which tells them from the records of other generations and from data.
   */
  readonly salt: bigint;
}

export const NO_RANGE: Range = { position: 0, length: 0 };
export const FIRST_HEADER: Header = { generation: 0, manifest: { ...NO_RANGE, checksum: 0n }, log: NO_RANGE, salt: 0n };

export function encodeHeader({ generation, manifest, log, salt }: Header, checksums: Checksums): Uint8Array {
  const bytes = new Uint8Array(HEADER_BYTES);
  const view = new DataView(bytes.buffer);
  bytes.set(MAGIC);
  view.setUint32(AT.format, FORMAT, true);
  view.setUint32(AT.manifestLength, manifest.length, true);
  view.setBigUint64(AT.generation, BigInt(generation), true);
  view.setBigUint64(AT.manifest, BigInt(manifest.position), true);
  view.setBigInt64(AT.manifestChecksum, manifest.checksum, true);
  view.setBigUint64(AT.log, BigInt(log.position), true);
  view.setBigUint64(AT.logLength, BigInt(log.length), true);
  view.setBigInt64(AT.salt, salt, true);
  view.setBigInt64(AT.checksum, checksums.of(bytes.subarray(0, AT.checksum)), true);
  return bytes;
}

interface Copy {
  readonly format: number;
  /** A copy with a wrong checksum has no header. */
  readonly header?: Header;
}

function decodeCopy(bytes: Uint8Array, checksums: Checksums): Copy | undefined {
  if (bytes.length < AT.manifestLength || MAGIC.some((byte, at) => bytes[at] !== byte)) return undefined;
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const format = view.getUint32(AT.format, true);
  if (
    bytes.length < HEADER_BYTES ||
    view.getBigInt64(AT.checksum, true) !== checksums.of(bytes.subarray(0, AT.checksum))
  )
    return { format };
  const numberAt = (at: number): number => Number(view.getBigUint64(at, true));
  const manifest = {
    position: numberAt(AT.manifest),
    length: view.getUint32(AT.manifestLength, true),
    checksum: view.getBigInt64(AT.manifestChecksum, true),
  };
  const log = { position: numberAt(AT.log), length: numberAt(AT.logLength) };
  return {
    format,
    header: { generation: numberAt(AT.generation), manifest, log, salt: view.getBigInt64(AT.salt, true) },
  };
}

/** What a new file starts with. */
export function firstHeaders(checksums: Checksums): Uint8Array {
  const bytes = new Uint8Array(HEADERS_END);
  for (const position of [0, PAGE_BYTES]) bytes.set(encodeHeader(FIRST_HEADER, checksums), position);
  return bytes;
}

/** Whether the file is empty, or as a crash may leave it while it is being made. `start` is its first bytes. */
export function isUnwritten(start: Uint8Array, size: number, checksums: Checksums): boolean {
  if (size !== HEADERS_END) return size === 0;
  const expected = firstHeaders(checksums);
  return start.every((byte, at) => byte === 0 || byte === expected[at]);
}

export interface NewestHeader {
  readonly header: Header;
  /** The position of the other copy, if that is older or torn. */
  readonly staleCopy?: number;
}

export function newestHeader(start: Uint8Array, file: string, checksums: Checksums): NewestHeader {
  const copies = [0, PAGE_BYTES].map((position) => decodeCopy(start.subarray(position), checksums));
  const sound = copies.filter((copy) => copy?.header);
  // A later format may place its checksum elsewhere.
  const format = Math.max(...(sound.length > 0 ? sound : copies).map((copy) => copy?.format ?? 0));
  if (format > FORMAT)
    throw new MorselError('UNSUPPORTED', `${file} has the newer format ${format}. Upgrade morseldb to open it`);
  if (!copies.some(Boolean)) throw new MorselError('CORRUPT', `${file} is not a database of morseldb`);
  const [first, second] = copies.map((copy) => copy?.header);
  const header = second && second.generation > (first?.generation ?? -1) ? second : first;
  if (!header) throw corrupt(file, `neither header, at byte 0 or ${PAGE_BYTES}, has the right checksum`);
  if (first?.generation === second?.generation) return { header };
  return { header, staleCopy: header === first ? PAGE_BYTES : 0 };
}
