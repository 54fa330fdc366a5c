// Each call of the file system costs the calling thread about as much as copying a hundred kilobytes does. So ranges that
// lie close together are read by one.

import { readv } from 'node:fs';
import type { ReadTarget } from '../types/platform.js';

const MAX_GAP_BYTES = 2 ** 16;
/** Joining stops here, so that the first reader need not wait long, and long reads go side by side. */
export const MAX_JOINED_BYTES: number = 2 ** 20;
/** A longer target is cut into pieces, which several threads then copy. */
const MAX_PART_BYTES = 2 ** 22;
/** Systems take at least this many parts in a call. */
const MAX_PARTS = 1024;

/** What lies between two targets is read into this, by any number of calls at once. */
let gap: Uint8Array | undefined;

/** Gives false if the file ends too soon. */
async function readParts(descriptor: number, start: number, parts: Uint8Array[]): Promise<boolean> {
  for (let position = start; parts.length > 0; ) {
    let length = await new Promise<number>((resolve, reject) =>
      readv(descriptor, parts.slice(0, MAX_PARTS), position, (error, count) =>
        error ? reject(error) : resolve(count),
      ),
    );
    if (length === 0) return false;
    position += length;
    let filled = 0;
    for (; length >= parts[filled]?.length; filled++) length -= parts[filled].length;
    parts.splice(0, filled);
    if (length > 0) parts[0] = parts[0].subarray(length);
  }
  return true;
}

function piecesOf(targets: readonly ReadTarget[]): ReadTarget[] {
  const pieces: ReadTarget[] = [];
  for (const { start, bytes } of targets)
    for (let at = 0; at < bytes.length; at += MAX_PART_BYTES)
      pieces.push({ start: start + at, bytes: bytes.subarray(at, at + MAX_PART_BYTES) });
  return pieces;
}

/** Gives whether the file had all the bytes. Nothing is written once this has settled. */
export async function readTargets(descriptor: number, targets: readonly ReadTarget[]): Promise<boolean> {
  const calls: { readonly start: number; end: number; readonly parts: Uint8Array[] }[] = [];
  for (const { start, bytes } of piecesOf(targets).sort((left, right) => left.start - right.start)) {
    const end = start + bytes.length;
    const last = calls.at(-1);
    if (!last || start < last.end || start > last.end + MAX_GAP_BYTES || end > last.start + MAX_JOINED_BYTES) {
      calls.push({ start, end, parts: [bytes] });
      continue;
    }
    gap ??= new Uint8Array(MAX_GAP_BYTES);
    if (start > last.end) last.parts.push(gap.subarray(0, start - last.end));
    last.parts.push(bytes);
    last.end = end;
  }
  const reads = calls.map(({ start, parts }) => readParts(descriptor, start, parts));
  await Promise.allSettled(reads);
  return (await Promise.all(reads)).every(Boolean);
}
