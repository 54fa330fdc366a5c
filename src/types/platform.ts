/** One end of the channel between the calling thread and a worker. Messages are structured-cloned. */
export interface Port<Outgoing, Incoming> {
  send(message: Outgoing): void;
  onMessage(listener: (message: Incoming) => void): void;
}

export interface WorkerHandle<Outgoing, Incoming> extends Port<Outgoing, Incoming> {
  /** Fires when the worker fails to start, throws or exits. It starts no further task. */
  onFailure(listener: (cause: unknown) => void): void;
  /** Whether the worker keeps its host process alive. It does not at first. */
  keepAlive(wanted: boolean): void;
  terminate(): Promise<void>;
}

/** Where the bytes of a file from `start` on are to go. */
export interface ReadTarget {
  readonly start: number;
  readonly bytes: Uint8Array;
}

/** Bytes that can be read any number of times. It holds nothing open between reads. */
export interface StoredFile {
  readonly size: number;
  /** Under one name, the same version has the same bytes. */
  readonly version?: string;
  /**
   * Reads the file from its start. A piece lasts until the one after the next is asked for. Leaving early closes the
   * file.
   */
  pieces(): AsyncIterable<Uint8Array>;
  /** The range must lie within the size. The bytes must not be changed. */
  read(start: number, end: number): Promise<Uint8Array>;
  /** A file has this if it is quick, and can spare the copy. Nothing is written once the promise has settled. */
  readInto?(targets: readonly ReadTarget[]): Promise<void>;
}

/** Nothing shows at its path before `commit`. */
export interface NewFile {
  write(bytes: Uint8Array): Promise<void>;
  commit(): Promise<void>;
  /** This never fails. */
  discard(): Promise<void>;
}

/** A new file of a file system. */
export interface Draft extends NewFile {
  /** Ends the writing, so that the file holds nothing open while it waits for `commit`. */
  flush(): Promise<void>;
}

export interface FolderEntry {
  readonly name: string;
  /** A link to a folder is a `link`, so that a walk need not go in circles. */
  readonly kind: 'file' | 'folder' | 'link';
}

/** Every failure is an `IO` error that names the path. */
export interface FileSystem {
  open(path: string): Promise<StoredFile>;
  /** Gives nothing where there is no folder. */
  list(folder: string): Promise<FolderEntry[]>;
  create(path: string, makesFolders?: boolean): Promise<Draft>;
  remove(path: string): Promise<void>;
}

/** The file of a database, which is locked until it is closed. Calls may overlap, and every failure is an `IO` error. */
export interface Disk {
  /** The file's size when it was opened. */
  readonly size: number;
  read(start: number, end: number): Promise<Uint8Array>;
  /** The bytes must stay as they are until it resolves. A loss of power may keep any of them, or none. */
  write(position: number, bytes: Uint8Array): Promise<void>;
  /** Makes the writes and resizes that have resolved last. */
  flush(): Promise<void>;
  /** A write that is durable when it resolves, where the host has one call for that. It flushes no other write. */
  writeThrough?(position: number, bytes: Uint8Array): Promise<void>;
  resize(size: number): Promise<void>;
  close(): Promise<void>;
}

/** Runs the task after the timers and events that are due. */
export type YieldToHost = (task: () => void) => void;

/** All that the engine needs of its host. */
export interface Platform {
  readonly cores: number;
  /** How much of the JavaScript heap the rows of one result may take. */
  readonly objectBytes: number;
  readonly yieldToHost: YieldToHost;
  /** The package's own, unless the user names a file. */
  compileKernels(location?: string | URL): Promise<WebAssembly.Module>;
  /** Throws where the host has no workers. */
  startWorker<Outgoing, Incoming>(): WorkerHandle<Outgoing, Incoming>;
  /** If the host has no file system, SQL reads only the files that were registered. */
  readonly files?: FileSystem;
  /** Makes the file if there is none, unless it is for reading. Gives nothing while another owner has it. */
  readonly openDisk?: (path: string, isReadOnly: boolean) => Promise<Disk | undefined>;
}
