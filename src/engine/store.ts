// The engine's side of a database that lies in a file. All that is behind it loads on first use.

import type { FileAccess } from '../pipeline/caller.js';
import type { ExecutionRequest } from '../pipeline/execution.js';
import type { ChangeSet } from '../storage/change-set.js';
import type { Manifest } from '../storage/manifest.js';
import type { RowsetEntry } from '../storage/rowset.js';
import type { TableSchema } from '../storage/schema.js';
import type { StoredRead } from '../storage/stored-read.js';
import type { Cancellation } from './cancellation.js';

/** Keeps in memory what one execution reads, until it is released. */
export interface Lease extends FileAccess {
  /** This is there only if some column must first be loaded. */
  readonly ready?: Promise<void>;
  /** The ids of the rowsets in which no scan can find a row, and which have been left in the file. */
  readonly unreadRowsets?: ReadonlySet<number>;
  release(): void;
}

/** The columns of the file that a database was opened from. */
export interface Store {
  /** What could be evicted if no statement were running. */
  readonly heldBytes: number;
  lease(request: ExecutionRequest, cancellation: Cancellation): Lease;
  /** Keeps columns loaded during the rare work that reads stored rows outside an execution. */
  whileLoaded<Result>(reads: readonly StoredRead[], work: () => Promise<Result>): Promise<Result>;
  /** Evicts all that no statement holds. Returns whether that was anything. */
  evictAll(): boolean;
  /** No call may be under way. */
  close(): Promise<void>;
}

/** Makes commits durable. A database that is read-only, or that was opened `from` a copy, has no such object. */
export interface Durability {
  /** The newest version that the file holds. Readers see no later one. */
  readonly published: Manifest;
  /** Takes the database's new version, and announces its changes once the file holds it. */
  submit(manifest: Manifest, changes?: ChangeSet): void;
  /** Settles once the file holds all that has been submitted, and the sequences' counters. Gives nothing if it does now. */
  whenDurable(): Promise<void> | undefined;
  /** Writes a rowset ahead of its commit, so that other commits need not wait for that. */
  save(schema: TableSchema, entry: RowsetEntry): Promise<void>;
  /** Gives the file's free pages back to the host. */
  shrink(): Promise<void>;
}
