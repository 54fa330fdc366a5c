import type { Table } from 'apache-arrow';
import type { ArrowOptions, CallOptions, ExecResult } from '../engine/call-options.js';
import type { RowOptions } from '../io/rows/row-options.js';

/** A `WebAssembly.Module`. That type has no members, and only the DOM library declares it. */
export type WasmModule = object;

export interface OpenOptions {
  /** The file that keeps the database: on disk in Node, and in OPFS in a browser. It is made if there is none. */
  path?: string;
  /** A saved database. Its columns are read as queries need them, and changes stay in memory. A text is a URL. */
  from?: ArrayBufferView | ArrayBuffer | Blob | URL | string;
  /** Opens the file without ever writing to it. Other readers may have it open too. */
  readOnly?: boolean;
  /** With `'relaxed'` a commit does not wait for the disk's flush, so a loss of power may take the last ones. */
  durability?: 'full' | 'relaxed';
  /** Waits for the file while another owner has it, in place of failing with `LOCKED`. A signal ends the wait. */
  wait?: boolean | AbortSignal;
  /** The calling thread and its workers. By default one for each core, up to 8. */
  threads?: number;
  /** The bytes that tables and queries may take together. The default is also the most, and is just under 4 GiB. */
  memoryLimit?: number;
  /** With `false`, no SQL can read, write or list the file system. Registered files can still be read. */
  files?: boolean;
  /** The URLs that SQL may read: none by default, all, or those under some prefixes, such as `'https://host/data/'`. */
  urls?: boolean | readonly (string | URL)[];
  /** The first value of the setting `TimeZone`, such as `'Europe/Berlin'`. By default `'UTC'`, whatever the host's. */
  timeZone?: string;
  /** This version's `morseldb/kernels.wasm`, or `morseldb/kernels-unshared.wasm` (one thread): compiled, or its URL. */
  wasm?: WasmModule | URL | string;
}

export interface RowsOptions extends CallOptions, RowOptions {}

/** An `object` is a `Date`, a `Uint8Array`, or a nested value: an array, another typed array, a `Map` or an object. */
export type Parameter = null | boolean | number | bigint | string | object;

/**
 * The values of `?` and `$1`, or an object with the values of `$name`. The last member lets an interface's type pass.
 */
export type Parameters =
  readonly Parameter[] | Readonly<Record<string, Parameter>> | (object & { [Symbol.iterator]?: never });

export interface CommonWatchOptions extends Pick<CallOptions, 'signal'> {
  params?: Parameters;
  /** At most one result comes in this many milliseconds. */
  interval?: number;
  /** Gets the errors of the query and of its callback. The watch goes on. By default they go to the console. */
  onError?: (error: unknown) => void;
}

export interface WatchOptions extends CommonWatchOptions, Pick<ArrowOptions, 'decimals'> {
  as?: 'arrow';
}

export interface WatchRowsOptions extends CommonWatchOptions, RowOptions {
  /** Each result is what `rows` would give. */
  as: 'rows';
}

/** What `register` takes. A `File` is a `Blob`. */
export type FileContent = ArrayBufferView | ArrayBuffer | Blob | URL;

export type Row = Record<string, unknown>;

/** What apache-arrow takes the columns of a table to be when it is not told. */
export type AnyColumns = Table extends Table<infer Columns> ? Columns : never;

export interface ResultColumn {
  name: string;
  /** The type as SQL writes it, such as `DECIMAL(6,2)` or `VARCHAR[]`. */
  type: string;
}

export interface RunResult<Result = Row> extends ExecResult {
  rows: Result[];
  /** A write has none without `RETURNING`. */
  columns: ResultColumn[];
}

/** All figures are in bytes. `peak` is the highest address that has been used. */
export interface MemoryUse {
  used: number;
  peak: number;
  limit: number;
}
