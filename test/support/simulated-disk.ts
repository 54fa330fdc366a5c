import { onTestFinished } from 'vitest';
import { openDatabase } from '../../src/api/open.js';
import { nodePlatform } from '../../src/platform/node.js';
import { MorselError } from '../../src/types/errors.js';
import { engineOf } from './database.js';

const platform = nodePlatform(new URL('../../dist/', import.meta.url));

/** The bytes after a write or a resize. They are changed in place where they have room. */
export function applied(bytes, { kind, position, data, size }) {
  const length = kind === 'resize' ? size : Math.max(bytes.length, position + data.length);
  let result = bytes;
  if (length > bytes.buffer.byteLength) {
    result = new Uint8Array(length * 2).subarray(0, length);
    result.set(bytes);
  } else if (length !== bytes.length) {
    result = new Uint8Array(bytes.buffer, 0, length).fill(0, bytes.length);
  }
  if (kind === 'write') result.set(data, position);
  return result;
}

/** A file in memory, which counts what is done to it, and can note that in `history` or make it fail. */
export class SimulatedDisk {
  /** The calls in the order in which they began. `endedAt` is how many had begun when it resolved. A flush with `only` covers just that write. */
  history?: { kind: string; position?: number; data?: Uint8Array; size?: number; endedAt?: number; only?: object }[];
  counts = { read: 0, write: 0, flush: 0, resize: 0, bytesRead: 0, bytesWritten: 0 };
  /** It may not grow beyond this. */
  capacity = Infinity;
  /** Is asked before each call. It can throw, or give a promise that holds the call back. */
  intercept?: (call) => unknown;

  constructor(public bytes = new Uint8Array(0)) {}

  /** What has been counted during the work. */
  async during(work) {
    const before = { ...this.counts };
    await work();
    return Object.fromEntries(Object.entries(this.counts).map(([name, count]) => [name, count - before[name]]));
  }

  handle() {
    return {
      size: this.bytes.length,
      read: (start, end) =>
        this.run({ kind: 'read' }, () => {
          if (end > this.bytes.length) throw new Error('read beyond the end');
          this.counts.bytesRead += end - start;
          return this.bytes.slice(start, end);
        }),
      write: (position, data) => this.write({ kind: 'write', position, data }),
      writeThrough: async (position, data) => {
        const only = { kind: 'write', position, data };
        await this.write(only);
        await this.run({ kind: 'flush', only }, () => {});
      },
      flush: () => this.run({ kind: 'flush' }, () => {}),
      resize: (size) =>
        this.run({ kind: 'resize', size }, (call) => {
          this.bytes = applied(this.bytes, call);
        }),
      close: async () => {},
    };
  }

  /** The caller's bytes are read as late as a disk may read them, and the history keeps its own. */
  private write(call) {
    const { position, data } = call;
    if (this.history) call.data = data.slice();
    return this.run(call, () => {
      const fitting = data.subarray(0, Math.max(0, this.capacity - position));
      if (fitting.length > 0) this.bytes = applied(this.bytes, { ...call, data: fitting });
      if (fitting.length < data.length) throw new Error('no space left on device');
      this.counts.bytesWritten += data.length;
    });
  }

  private async run(call, effect) {
    this.counts[call.kind]++;
    if (call.kind !== 'read') this.history?.push(call);
    try {
      await this.intercept?.(call);
      await new Promise(setImmediate);
      return effect(call);
    } catch (error) {
      throw new MorselError('IO', `Cannot ${call.kind}: ${error.message}`);
    } finally {
      call.endedAt = this.history?.length;
    }
  }
}

export function openOnDisk(disk, options = {}) {
  const host = { ...platform, openDisk: async () => disk.handle() };
  return openDatabase(host, { path: 'test.db', threads: 1, memoryLimit: 2 ** 30, ...options });
}

/** A database on the disk, which closes with the test. */
export async function openOnDiskForTest(disk, options = {}, setup = '') {
  const db = await openOnDisk(disk, options);
  onTestFinished(() => db.close());
  await db.ready;
  await db.exec(setup);
  return db;
}

/** Leaves every column and index of the database in its file only, without merging any rowsets. */
export async function evictEverything(db) {
  const { durability, store } = engineOf(db);
  await durability.shrink();
  store.evictAll();
}
