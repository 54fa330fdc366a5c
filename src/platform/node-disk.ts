// The file of a database in Node. Its lock is one that the kernel holds, so a killed owner frees it and a live one never
// loses it.

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { dirname } from 'node:path';
import { promisify } from 'node:util';
import type { Disk } from '../types/platform.js';

const { O_RDONLY, O_RDWR, O_CREAT, O_NONBLOCK, O_DSYNC } = fs.constants;
const IS_WINDOWS = process.platform === 'win32';
/** These hosts lock a file as they open it, by flags that Node passes on but does not name. */
const LOCKS_IN_OPEN = IS_WINDOWS || /darwin|bsd/.test(process.platform);
const [O_SHLOCK, O_EXLOCK, UV_FS_O_EXLOCK] = [0x10, 0x20, 0x10000000];

/**
 * A write through a descriptor with O_DSYNC saves a trip to Node's pool of threads. Only Linux makes that as safe as a flush:
 * macOS leaves the bytes in the drive's cache.
 */
const WRITES_THROUGH = process.platform === 'linux';

/** Node refuses a length beyond 31 bits. */
const MAX_TRANSFER_BYTES = 2 ** 30;

/** A shorter file is new, or was left by an owner who was killed while making it. */
const NEW_FILE_BYTES = 8192;

// The file is held by descriptors, and not by handles, which would be closed and so unlocked when they are collected.
const close = promisify(fs.close);

/** The files that this process has open as databases, by device and inode. */
const openDatabases = new Set<string>();

function identityOf({ dev, ino }: fs.Stats): string {
  return `${dev}:${ino}`;
}

export function isOpenDatabase(stats: fs.Stats): boolean {
  return openDatabases.has(identityOf(stats));
}

function lockFlagsOf(isReadOnly: boolean): number {
  if (!LOCKS_IN_OPEN) return 0;
  return IS_WINDOWS ? UV_FS_O_EXLOCK : isReadOnly ? O_SHLOCK : O_EXLOCK;
}

/** Node has no call for it. The lock belongs to the open file, which the program shares, and so outlives the program. */
async function flock(descriptor: number, isReadOnly: boolean): Promise<boolean> {
  const program = spawn('flock', [isReadOnly ? '-s' : '-x', '-n', '3'], {
    stdio: ['ignore', 'ignore', 'ignore', descriptor],
  });
  const [status] = await once(program, 'exit').catch((cause: unknown) => {
    throw new Error('the program flock (of util-linux or BusyBox) is needed to lock it and cannot be run', { cause });
  });
  if (status !== 0 && status !== 1) throw new Error('its file system cannot lock it');
  return status === 0;
}

/** A new file's name lasts only once its folder has been flushed. Windows has no such call, and no such need. */
async function flushFolder(folder: string): Promise<void> {
  if (IS_WINDOWS) return;
  const handle = await fs.promises.open(folder);
  await handle.sync().finally(() => handle.close());
}

/** Repeats a read or a write until it has moved all the bytes. */
function transfer(
  call: typeof fs.read | typeof fs.write,
  descriptor: number,
  position: number,
  bytes: Uint8Array,
): Promise<void> {
  return new Promise((resolve, reject) => {
    const from = (done: number): void => {
      const length = Math.min(bytes.length - done, MAX_TRANSFER_BYTES);
      (call as typeof fs.read)(descriptor, bytes, done, length, position + done, (error, moved) => {
        if (error || moved === 0) reject(error ?? new Error('it has been cut short'));
        else if (done + moved < bytes.length) from(done + moved);
        else resolve();
      });
    };
    if (bytes.length > 0) from(0);
    else resolve();
  });
}

type Failing = (verb: string) => (cause: unknown) => never;

function diskOf(
  descriptor: number,
  through: number | undefined,
  path: string,
  stats: fs.Stats,
  failing: Failing,
): Disk {
  let hasFlushedFolder = false;
  openDatabases.add(identityOf(stats));
  return {
    size: stats.size,
    async read(start, end) {
      const bytes = new Uint8Array(Buffer.allocUnsafeSlow(end - start).buffer);
      await transfer(fs.read, descriptor, start, bytes).catch(failing('read'));
      return bytes;
    },
    write: (position, bytes) => transfer(fs.write, descriptor, position, bytes).catch(failing('write')),
    async flush() {
      await new Promise<void>((resolve, reject) =>
        fs.fdatasync(descriptor, (error) => (error ? reject(error) : resolve())),
      ).catch(failing('flush'));
      if (!hasFlushedFolder && stats.size < NEW_FILE_BYTES) await flushFolder(dirname(path)).catch(failing('flush'));
      hasFlushedFolder = true;
    },
    writeThrough:
      through === undefined
        ? undefined
        : (position, bytes) => transfer(fs.write, through, position, bytes).catch(failing('write')),
    resize: (size) => promisify(fs.ftruncate)(descriptor, size).catch(failing('write')),
    async close() {
      openDatabases.delete(identityOf(stats));
      const closing = [descriptor, through].map((open) => open !== undefined && close(open));
      await Promise.all(closing).catch(failing('close'));
    },
  };
}

/** The second descriptor of a file that is open and locked. */
async function openThrough(path: string, stats: fs.Stats): Promise<number> {
  const descriptor = await promisify(fs.open)(path, O_RDWR | O_DSYNC | O_NONBLOCK);
  const found = await promisify(fs.fstat)(descriptor).catch(() => undefined);
  if (found && identityOf(found) === identityOf(stats)) return descriptor;
  await close(descriptor);
  throw new Error('it was replaced while it was being opened');
}

export async function openNodeDisk(path: string, isReadOnly: boolean, failing: Failing): Promise<Disk | undefined> {
  // Without O_NONBLOCK, opening a pipe or a locked file would wait.
  const flags = (isReadOnly ? O_RDONLY : O_RDWR | O_CREAT) | (O_NONBLOCK ?? 0) | lockFlagsOf(isReadOnly);
  const descriptor = await promisify(fs.open)(path, flags, 0o666).catch((cause: NodeJS.ErrnoException) =>
    LOCKS_IN_OPEN && (cause.code === 'EAGAIN' || cause.code === 'EBUSY') ? undefined : failing('open')(cause),
  );
  if (descriptor === undefined) return undefined;
  let disk: Disk | undefined;
  try {
    if (!LOCKS_IN_OPEN && !(await flock(descriptor, isReadOnly))) return undefined;
    const stats = await promisify(fs.fstat)(descriptor);
    if (!stats.isFile()) throw new Error('it is not a file');
    const realPath = await fs.promises.realpath(path);
    const through = WRITES_THROUGH && !isReadOnly ? await openThrough(realPath, stats) : undefined;
    disk = diskOf(descriptor, through, realPath, stats, failing);
    return disk;
  } catch (cause) {
    return failing('open')(cause);
  } finally {
    if (!disk) await close(descriptor);
  }
}
