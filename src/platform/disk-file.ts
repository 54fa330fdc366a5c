import type { BigIntStats } from 'node:fs';
import { type FileHandle, open } from 'node:fs/promises';
import { PIECE_BYTES } from '../types/memory-file.js';
import type { ReadTarget, StoredFile } from '../types/platform.js';

/** How much of each end of a file tells a longer rewrite from an append. The footers of Parquet and Arrow are there. */
const END_BYTES = 2 ** 14;

function changed(): Error {
  return new Error('it changed while it was being read');
}

async function fill(bytes: Uint8Array, handle: FileHandle, start: number): Promise<void> {
  for (let filled = 0; filled < bytes.length; ) {
    // Node refuses a length beyond 32 bits.
    const { bytesRead } = await handle.read(bytes, filled, Math.min(bytes.length - filled, 2 ** 30), start + filled);
    if (bytesRead === 0) throw changed();
    filled += bytesRead;
  }
}

/** A digest of the two ends of the file's first `size` bytes. */
async function digestOfEnds(handle: FileHandle, size: number): Promise<string> {
  const ends = new Uint8Array(Math.min(size, 2 * END_BYTES));
  const tail = ends.subarray(END_BYTES);
  await Promise.all([fill(ends.subarray(0, END_BYTES), handle, 0), fill(tail, handle, size - tail.length)]);
  return Buffer.from(await crypto.subtle.digest('SHA-256', ends)).toString('base64');
}

/** A program can set the time of modification back, as `cp -p` does, but not the time of the last change. */
function isUntouched(now: BigIntStats, first: BigIntStats): boolean {
  return now.size === first.size && now.mtimeNs === first.mtimeNs && now.ctimeNs === first.ctimeNs;
}

/** Two writes within this time may leave the same marks on a file, on a file system with a coarse clock. */
const CLOCK_STEP_MS = 2000n;
const MAX_KNOWN_FILES = 4096;
/** By their marks, the digests of files that had been left alone for longer than that. */
const knownEnds = new Map<string, string>();

async function endsOf(path: string, stats: BigIntStats, marks: string): Promise<string> {
  const isSettled = stats.ctimeMs + CLOCK_STEP_MS < Date.now();
  const ends =
    knownEnds.get(marks) ?? (await sharingHandle(path)((handle) => digestOfEnds(handle, Number(stats.size))));
  if (knownEnds.size >= MAX_KNOWN_FILES) knownEnds.clear();
  if (isSettled) knownEnds.set(marks, ends);
  return ends;
}

/** Reads that are under way together share a handle, and the last to end closes it. */
function sharingHandle(path: string): <Result>(use: (handle: FileHandle) => Promise<Result>) => Promise<Result> {
  let shared: { readonly opening: Promise<FileHandle>; users: number } | undefined;
  return async (use) => {
    const own = shared ?? { opening: open(path), users: 0 };
    shared = own;
    own.users++;
    try {
      return await use(await own.opening);
    } finally {
      if (--own.users === 0) {
        shared = undefined;
        await (await own.opening).close();
      }
    }
  };
}

/** A file is read several times, and each must see the same bytes. One that only grows is read up to its first size. */
export async function diskFile(path: string, first: BigIntStats, fail: (cause: unknown) => never): Promise<StoredFile> {
  const size = Number(first.size);
  const marks = [path, first.dev, first.ino, size, first.mtimeNs, first.ctimeNs].join();
  const firstEnds = await endsOf(path, first, marks);
  const withSharedHandle = sharingHandle(path);

  /** An append sets the times before the size, so the size is looked at last. */
  async function hasOnlyGrown(handle: FileHandle): Promise<boolean> {
    return (await digestOfEnds(handle, size)) === firstEnds && (await handle.stat()).size > size;
  }

  /** The check follows the reads, so that it also covers a write that came during them. */
  async function readChecked(targets: readonly ReadTarget[], handle: FileHandle): Promise<void> {
    const outcomes = await Promise.allSettled(targets.map(({ bytes, start }) => fill(bytes, handle, start)));
    for (const outcome of outcomes) if (outcome.status === 'rejected') throw outcome.reason;
    const now = await handle.stat({ bigint: true });
    if (now.ino !== first.ino || !(isUntouched(now, first) || (await hasOnlyGrown(handle)))) throw changed();
  }

  const readInto = (targets: readonly ReadTarget[]): Promise<void> =>
    withSharedHandle((handle) => readChecked(targets, handle)).catch(fail);

  return {
    size,
    version: marks + firstEnds,
    async *pieces(): AsyncGenerator<Uint8Array> {
      const handle = await open(path).catch(fail);
      try {
        // Fresh memory for each piece would cost more than the reading.
        const buffers = [0, 1].map(() => new Uint8Array(Math.min(PIECE_BYTES, size)));
        for (let start = 0; start < size; start += PIECE_BYTES) {
          const bytes = buffers.reverse()[0].subarray(0, size - start);
          await readChecked([{ start, bytes }], handle).catch(fail);
          yield bytes;
        }
      } finally {
        await handle.close();
      }
    },
    async read(start: number, end: number): Promise<Uint8Array> {
      const bytes = new Uint8Array(end - start);
      await readInto([{ start, bytes }]);
      return bytes;
    },
    readInto,
  };
}
