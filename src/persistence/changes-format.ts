// A record of the log holds the changes since the one before it. A manifest holds the changes since the database was empty.

import type { SegmentShape } from '../storage/segment-image.js';
import {
  DEFINITION,
  SCHEMA,
  type StoredDefinition,
  type StoredSchema,
  type StoredView,
  VIEW,
} from './catalog-format.js';
import { bytes, type Codec, count, flag, int64, list, optional, record, text } from './codec.js';
import type { Extent } from './header.js';

/** Where a segment's image is: in an extent, or right in the record. */
export type Place = Extent | Uint8Array;

export interface StoredSegment {
  readonly shape: SegmentShape;
  readonly place: Place;
}

export interface StoredRowset {
  readonly rowCount: number;
  readonly firstVersion: number;
  readonly lastVersion: number;
  readonly segments: readonly StoredSegment[];
}

export interface StoredEntry {
  readonly id: number;
  /**
   * If this is absent, the rowset is the one that the tablet had with this id, and the rows that were deleted there
   * still are.
   */
  readonly rowset?: StoredRowset;
  /** The deleted rows, as storage/delete-words.ts lays them out. */
  readonly deleted: Uint8Array;
}

/** A member that is left out has not changed. */
export interface StoredTable {
  readonly schema?: StoredSchema;
  readonly tablets: readonly (readonly StoredEntry[] | undefined)[];
}

/** An edit without a value removes its key. */
export interface Edit<Value> {
  readonly key: string;
  readonly value?: Value;
}

export interface Changes {
  readonly version: number;
  readonly schemas: readonly Edit<string>[];
  readonly definitions: readonly Edit<StoredDefinition>[];
  readonly views: readonly Edit<StoredView>[];
  /** The keys are the tables' ids. */
  readonly tables: readonly Edit<StoredTable>[];
}

const extent = record<Extent>({ position: count, length: count, checksum: int64 });

const place: Codec<Place> = {
  write(out, value) {
    flag.write(out, value instanceof Uint8Array);
    if (value instanceof Uint8Array) bytes.write(out, value);
    else extent.write(out, value);
  },
  read: (input) => (flag.read(input) ? bytes.read(input) : extent.read(input)),
};

const shape = record<SegmentShape>({
  encoding: count,
  width: count,
  low: int64,
  high: int64,
  hasNulls: flag,
  entryCount: count,
  stringBytes: count,
  sketch: optional(bytes),
});

const rowset = record<StoredRowset>({
  rowCount: count,
  firstVersion: count,
  lastVersion: count,
  segments: list(record<StoredSegment>({ shape, place })),
});

const table = record<StoredTable>({
  schema: optional(SCHEMA),
  tablets: list(optional(list(record<StoredEntry>({ id: count, rowset: optional(rowset), deleted: bytes })))),
});

function edits<Value>(value: Codec<Value>): Codec<readonly Edit<Value>[]> {
  return list(record<Edit<Value>>({ key: text, value: optional(value) }));
}

export const CHANGES: Codec<Changes> = record<Changes>({
  version: count,
  schemas: edits(text),
  definitions: edits(DEFINITION),
  views: edits(VIEW),
  tables: edits(table),
});
