// Only a worker can have a sync handle, which is the one way to flush a small write to OPFS quickly. This worker runs
// no query, and needs no shared memory.

/** TypeScript declares this type only for workers. */
interface SyncHandle {
  getSize(): number;
  read(bytes: Uint8Array, options: { at: number }): number;
  write(bytes: Uint8Array, options: { at: number }): number;
  truncate(size: number): void;
  flush(): void;
  close(): void;
}

/** After a reload, the old page's worker can keep its handle for seconds after the page has lost the lock. */
const HANDLE_PATIENCE_MS = 5000;
const HANDLE_POLL_MS = 50;

export async function fileAt(names: readonly string[], create: boolean): Promise<FileSystemFileHandle> {
  let folder = await navigator.storage.getDirectory();
  for (const name of names.slice(0, -1)) folder = await folder.getDirectoryHandle(name, { create });
  return folder.getFileHandle(names[names.length - 1], { create });
}

/**
 * When a site's data is cleared, Chromium's open handles go on taking writes, which nobody will ever read. A program may
 * have put another file under the name since, which `isSameEntry` would take for the same. Its size gives it away.
 */
async function hasLostFile(handle: SyncHandle, file: FileSystemFileHandle): Promise<boolean> {
  try {
    return (await file.getFile()).size !== handle.getSize();
  } catch {
    return true;
  }
}

export class OpfsService {
  private file!: FileSystemFileHandle;
  private handle!: SyncHandle;

  /** Gives the file's size, or nothing if another handle has it. */
  async open(names: readonly string[]): Promise<number | undefined> {
    const file = (await fileAt(names, true)) as FileSystemFileHandle & {
      createSyncAccessHandle(): Promise<SyncHandle>;
    };
    this.file = file;
    for (const deadline = Date.now() + HANDLE_PATIENCE_MS; Date.now() < deadline; ) {
      try {
        this.handle = await file.createSyncAccessHandle();
        return this.handle.getSize();
      } catch (error) {
        if ((error as Error).name !== 'NoModificationAllowedError') throw error;
        await new Promise((resolve) => setTimeout(resolve, HANDLE_POLL_MS));
      }
    }
    return undefined;
  }

  read(start: number, end: number): Uint8Array {
    const bytes = new Uint8Array(end - start);
    if (this.handle.read(bytes, { at: start }) !== bytes.length) throw new Error('it has been cut short');
    return bytes;
  }

  write(position: number, bytes: Uint8Array): void {
    if (this.handle.write(bytes, { at: position }) !== bytes.length) throw new Error('there is no room for it');
  }

  async flush(): Promise<void> {
    this.handle.flush();
    if (await hasLostFile(this.handle, this.file)) throw new Error("it is gone, as when the site's data is cleared");
  }

  resize(size: number): void {
    this.handle.truncate(size);
  }

  /** In Chromium, closing a handle whose file is gone never returns. The worker's end frees it too. */
  async close(): Promise<void> {
    if (!(await hasLostFile(this.handle, this.file))) this.handle.close();
  }
}

export type Method = keyof OpfsService;

export interface DiskRequest<Name extends Method = Method> {
  readonly id: number;
  readonly method: Name;
  readonly args: Parameters<OpfsService[Name]>;
}

export type DiskReply = { readonly id: number } & ({ readonly result: unknown } | { readonly problem: string });

/** One request is served at a time, so that no write changes the size while a flush compares it. */
export function serve(port: MessagePort): void {
  const service = new OpfsService();
  async function answer({ id, method, args }: DiskRequest): Promise<void> {
    try {
      const result: unknown = await Reflect.apply(service[method], service, args);
      port.postMessage({ id, result }, result instanceof Uint8Array ? [result.buffer] : []);
    } catch (error) {
      port.postMessage({ id, problem: (error as Error).message });
    }
  }
  let answered = Promise.resolve();
  port.onmessage = ({ data }: MessageEvent<DiskRequest>) => {
    answered = answered.then(() => answer(data));
  };
}
