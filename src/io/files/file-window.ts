import type { StoredFile } from '../../types/platform.js';

/** Enough that small pages and messages cost few round trips, and little to waste beside a large one. */
const READ_AHEAD_BYTES = 2 ** 16;

function joined(head: Uint8Array, tail: Uint8Array): Uint8Array {
  if (head.length === 0) return tail;
  const bytes = new Uint8Array(head.length + tail.length);
  bytes.set(head);
  bytes.set(tail, head.length);
  return bytes;
}

/** Reads ranges that a file itself has named, so none is trusted. What follows a range is kept for the next read. */
export class FileWindow {
  private start = 0;
  private bytes: Uint8Array = new Uint8Array(0);

  constructor(readonly file: StoredFile) {}

  /** Nothing is read ahead beyond `wantedEnd`. */
  async read(start: number, length: number, wantedEnd: number = Infinity): Promise<Uint8Array> {
    const end = start + length;
    if (!(start >= 0 && length >= 0 && end <= this.file.size)) throw new Error('it is cut off or damaged');
    const kept = this.bytes.subarray(start >= this.start ? start - this.start : this.bytes.length);
    if (kept.length >= length) return kept.subarray(0, length);
    const readEnd = Math.max(end, Math.min(end + READ_AHEAD_BYTES, wantedEnd, this.file.size));
    // Beside a long range, reading its start again costs less than joining the two parts.
    const head = kept.length * 16 < length ? kept.subarray(0, 0) : kept;
    const bytes = joined(head, await this.file.read(start + head.length, readEnd));
    [this.start, this.bytes] = [start, bytes];
    return bytes.subarray(0, length);
  }
}

export function viewOf(bytes: Uint8Array): DataView {
  return new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
}

export function asciiOf(bytes: Uint8Array): string {
  return String.fromCharCode(...bytes);
}
