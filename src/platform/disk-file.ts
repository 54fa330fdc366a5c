import { type BigIntStats, closeSync, fstatSync, open } from 'node:fs';
import { promisify } from 'node:util';
import { PIECE_BYTES } from '../types/memory-file.js';
import type { ReadTarget, StoredFile } from '../types/platform.js';
import { MAX_JOINED_BYTES, readTargets } from './scattered-reads.js';

/** How much of each end of a file tells a longer rewrite from an append. The footers of Parquet and Arrow are there. */
const END_BYTES = 2 ** 14;

function changed(): Error {
  return new Error('it changed while it was being read');
}

const openDescriptor = promisify(open);

async function fill(descriptor: number, targets: readonly ReadTarget[]): Promise<void> {
  if (!(await readTargets(descriptor, targets))) throw changed();
}

/** A digest of the two ends of the file's first `size` bytes. */
async function digestOfEnds(descriptor: number, size: number): Promise<string> {
  const ends = new Uint8Array(Math.min(size, 2 * END_BYTES));
  const tail = ends.subarray(END_BYTES);
  await fill(descriptor, [
    { start: 0, bytes: ends.subarray(0, END_BYTES) },
    { start: size - tail.length, bytes: tail },
  ]);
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
    knownEnds.get(marks) ??
    (await sharingDescriptor(path)((descriptor) => digestOfEnds(descriptor, Number(stats.size))));
  if (knownEnds.size >= MAX_KNOWN_FILES) knownEnds.clear();
  if (isSettled) knownEnds.set(marks, ends);
  return ends;
}

/** Reads that are under way together share a descriptor, and the last to end closes it. */
function sharingDescriptor(path: string): <Result>(use: (descriptor: number) => Promise<Result>) => Promise<Result> {
  let shared: { readonly opening: Promise<number>; users: number } | undefined;
  return async (use) => {
    const own = shared ?? { opening: openDescriptor(path, 'r'), users: 0 };
    shared = own;
    own.users++;
    try {
      return await use(await own.opening);
    } finally {
      if (--own.users === 0) {
        shared = undefined;
        closeSync(await own.opening);
      }
    }
  };
}

/** A file is read several times, and each must see the same bytes. One that only grows is read up to its first size. */
export async function diskFile(path: string, first: BigIntStats, fail: (cause: unknown) => never): Promise<StoredFile> {
  const size = Number(first.size);
  const marks = [path, first.dev, first.ino, size, first.mtimeNs, first.ctimeNs].join();
  const firstEnds = await endsOf(path, first, marks);
  const withSharedDescriptor = sharingDescriptor(path);

  /** An append sets the times before the size, so the size is looked at last. */
  async function hasOnlyGrown(descriptor: number): Promise<boolean> {
    return (await digestOfEnds(descriptor, size)) === firstEnds && fstatSync(descriptor).size > size;
  }

  /** The check follows the reads, so that it also covers a write that came during them. It needs no disk, and so does not queue behind later reads. */
  async function readChecked(targets: readonly ReadTarget[], descriptor: number): Promise<void> {
    await fill(descriptor, targets);
    const now = fstatSync(descriptor, { bigint: true });
    if (now.ino !== first.ino || !(isUntouched(now, first) || (await hasOnlyGrown(descriptor)))) throw changed();
  }

  const readNow = (targets: readonly ReadTarget[]): Promise<void> =>
    withSharedDescriptor((descriptor) => readChecked(targets, descriptor)).catch(fail);

  /** Short reads that are asked for together may be neighbours, as the reads of small row groups are. */
  let batch: { readonly targets: (readonly ReadTarget[])[]; readonly reading: Promise<void> } | undefined;
  function readInto(targets: readonly ReadTarget[]): Promise<void> {
    if (targets.reduce((length, { bytes }) => length + bytes.length, 0) > MAX_JOINED_BYTES / 4) return readNow(targets);
    const asked = batch?.targets ?? [];
    asked.push(targets);
    batch ??= {
      targets: asked,
      reading: Promise.resolve().then(() => {
        batch = undefined;
        return readNow(asked.flat());
      }),
    };
    return batch.reading;
  }

  return {
    size,
    version: marks + firstEnds,
    async *pieces(): AsyncGenerator<Uint8Array> {
      const descriptor = await openDescriptor(path, 'r').catch(fail);
      try {
        // Fresh memory for each piece would cost more than the reading.
        const buffers = [0, 1].map(() => new Uint8Array(Math.min(PIECE_BYTES, size)));
        for (let start = 0; start < size; start += PIECE_BYTES) {
          const bytes = buffers.reverse()[0].subarray(0, size - start);
          await readChecked([{ start, bytes }], descriptor).catch(fail);
          yield bytes;
        }
      } finally {
        closeSync(descriptor);
      }
    },
    async read(start: number, end: number): Promise<Uint8Array> {
      const bytes = new Uint8Array(end - start);
      await readNow([{ start, bytes }]);
      return bytes;
    },
    readInto,
  };
}
