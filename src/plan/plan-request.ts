import type { FunctionCatalog } from '../functions/catalog.js';
import type { Settings } from '../pipeline/settings.js';
import type { Manifest } from '../storage/manifest.js';
import type { View } from '../storage/view.js';
import type { SqlType } from '../types/sql-type.js';
import type { Rows, Value } from '../types/value.js';
import type { Heap } from '../wasm/heap.js';
import type { OpenedFiles } from './opened-files.js';
import type { Permissions, Variables } from './permissions.js';

/** All that a plan depends on. */
export interface PlanRequest {
  readonly sql: string;
  readonly heap: Heap;
  /** The planner looks names up in its context's `catalog`, which may hide some of the manifest's objects. */
  readonly manifest: Manifest;
  readonly functions: FunctionCatalog;
  readonly settings: Settings;
  readonly variables: Variables;
  readonly permissions?: Permissions;
  /** The SQL that is being bound is a confined connection's, and the statement is someone else's. */
  readonly isOfAnother?: boolean;
  readonly parameterTypes: readonly SqlType[];
  /** Only estimates may look at the parameters' values. */
  readonly parameters: readonly Value[];
  readonly files?: OpenedFiles;
  /** The results of the queries that earlier attempts at this plan asked for, in their order. */
  readonly fetched?: readonly Rows[];
  /** The ids of the tables whose `rowid` they met. */
  readonly numberedTables?: readonly number[];
  /** The views that they found to read files, for a reader who cannot. */
  readonly viewsToSeal?: readonly View[];
  /** The view that is being bound, which would have to join `viewsToSeal` if it met a file. */
  readonly unsealedView?: View;
  /** The plan is for one run, as in `EXECUTE`, so its parameters are bound as constants. */
  readonly hasFixedParameters?: boolean;
}

export type Amendment = Pick<PlanRequest, 'numberedTables' | 'viewsToSeal' | 'fetched'>;
