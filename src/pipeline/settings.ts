import { MAX_BUFFERED_ROWS } from '../storage/write-buffer.js';
import { MAX_CHUNK_ROWS } from '../wasm/chunk.js';

export const NULL_ORDERS = [
  'nulls_last',
  'nulls_first',
  'nulls_first_on_asc_last_on_desc',
  'nulls_last_on_asc_first_on_desc',
] as const;

/** What `SET` changes. Those up to `disabled_passes` are there to make a mechanism testable, and change no answer. */
export interface Settings {
  readonly chunk_rows: number;
  readonly morsel_rows: number;
  readonly join_batch_rows: number;
  readonly write_buffer_rows: number;
  readonly join_method: 'auto' | 'index' | 'hash' | 'merge';
  readonly morsel_queue: 'auto' | 'shared' | 'individual';
  readonly shared_scan: 'auto' | 'on' | 'off';
  /** The names of the planner's passes that have been set to false. */
  readonly disabled_passes: readonly string[];
  /** Makes `/` of integers an integer. */
  readonly integer_division: boolean;
  /** Whether a lambda may be written `x -> ...`. By default it may. */
  readonly lambda_syntax: 'default' | 'enable_single_arrow' | 'disable_single_arrow';
  /** The schemas in which names are looked for before `main`. `CREATE` puts what it makes in the first. */
  readonly search_path: readonly string[];
  /** How long a writer waits for one open transaction, in milliseconds. */
  readonly transaction_timeout: number;
  /** How many seconds a server may send nothing, and how often a request is sent again after a failure that may pass. */
  readonly http_timeout: number;
  readonly http_retries: number;
  /** The name of the zone in which a TIMESTAMPTZ is read, printed and taken apart. */
  readonly timezone: string;
  readonly calendar: 'gregorian';
  /** These two settings decide what an `ORDER BY` leaves unsaid. */
  readonly default_order: 'ascending' | 'asc' | 'descending' | 'desc';
  readonly default_null_order: (typeof NULL_ORDERS)[number];
  /** Scripts for DuckDB set these three, which change nothing here. */
  readonly preserve_insertion_order: boolean;
  readonly enable_progress_bar: boolean;
  readonly enable_object_cache: boolean;
}

export const DEFAULT_SETTINGS: Settings = {
  chunk_rows: MAX_CHUNK_ROWS,
  // Long enough that taking one costs nothing, short enough that threads finish together.
  morsel_rows: 32 * MAX_CHUNK_ROWS,
  // Enough searches in flight to overlap their cache misses, while their state stays in the first-level cache.
  join_batch_rows: 1024,
  write_buffer_rows: MAX_BUFFERED_ROWS,
  join_method: 'auto',
  morsel_queue: 'auto',
  shared_scan: 'auto',
  disabled_passes: [],
  integer_division: false,
  lambda_syntax: 'default',
  search_path: [],
  transaction_timeout: 5000,
  http_timeout: 30,
  http_retries: 3,
  timezone: 'UTC',
  calendar: 'gregorian',
  default_order: 'ascending',
  default_null_order: 'nulls_last',
  preserve_insertion_order: true,
  enable_progress_bar: false,
  enable_object_cache: false,
};

/** The key in `Settings` of a name as it was written. */
export function settingNamed(text: string): string {
  return text.toLowerCase().replace(/^null_order$/, 'default_$&');
}

/** Completes the direction of a sort key from the defaults. */
export function directionOf(
  { default_order: order, default_null_order: nulls }: Settings,
  { descending = order.startsWith('desc'), nullsFirst }: { descending?: boolean; nullsFirst?: boolean },
): { descending: boolean; nullsFirst: boolean } {
  const isTurned = descending && nulls.endsWith('desc');
  return { descending, nullsFirst: nullsFirst ?? nulls.startsWith('nulls_first') !== isTurned };
}
