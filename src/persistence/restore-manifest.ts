import { SKETCH_REGISTERS } from '../bindings/generated.js';
import { allocateAbsentIndex } from '../storage/absent-index.js';
import { definitionKey } from '../storage/definition.js';
import { withDeletedWords } from '../storage/delete-words.js';
import { Manifest } from '../storage/manifest.js';
import { isTemporary } from '../storage/names.js';
import { createEntry, MAX_ROWSET_ROWS, type RowsetEntry } from '../storage/rowset.js';
import { allStoredColumns, type TableSchema, tabletCountOf } from '../storage/schema.js';
import { hasSoundShape } from '../storage/segment-check.js';
import { rowsetOf, SegmentImage } from '../storage/segment-image.js';
import { segmentTypeOf } from '../storage/struct-columns.js';
import { TableVersion } from '../storage/table-version.js';
import type { Pointer } from '../wasm/heap.js';
import type { ColumnCache } from './column-cache.js';
import { insist } from './damage.js';
import type { Replay, ReplayedEntry } from './replay.js';
import { CatalogRestorer, checkForeignKey } from './restore-catalog.js';

/** A register counts the leading zeros of 24 bits, and one more. */
const MAX_SKETCH_RANK = 25;

export interface Restored {
  readonly manifest: Manifest;
  /** The functions that the catalog's SQL calls. */
  readonly functionNames: readonly string[];
}

function isSound(image: SegmentImage): boolean {
  const { sketch } = image.shape;
  const hasSoundSketch =
    !sketch || (sketch.length === SKETCH_REGISTERS && sketch.every((rank) => rank <= MAX_SKETCH_RANK));
  return hasSoundSketch && hasSoundShape(image);
}

function restoreEntry(cache: ColumnCache, owner: Pointer, schema: TableSchema, replayed: ReplayedEntry): RowsetEntry {
  const { heap } = cache;
  const { rowCount, firstVersion, lastVersion, segments } = replayed.rowset;
  const columns = allStoredColumns(schema);
  const problem = `a rowset of table "${schema.name}" is impossible`;
  insist(rowCount > 0 && rowCount <= MAX_ROWSET_ROWS && segments.length === columns.length, problem);
  const pointers = segments.map(({ shape, place }, column) => {
    const image = SegmentImage.absent(heap, owner, segmentTypeOf(columns[column]), rowCount, shape);
    insist(isSound(image) && place.length === image.byteLength, problem);
    cache.addSegment(image, place, schema, column);
    return image.segment;
  });
  const indexes = schema.indexes.map(() => allocateAbsentIndex(heap, owner));
  const whole = createEntry(heap, rowsetOf(heap, owner, pointers, rowCount), indexes, firstVersion, lastVersion);
  const entry = withDeletedWords(heap, owner, whole, replayed.deleted);
  insist(entry, problem);
  cache.addIndexes({ schema, entry });
  return entry;
}

/** Makes the version that a file holds. Its columns are left in the file, and the cache learns where they are. */
export function restoreManifest(cache: ColumnCache, replay: Replay): Restored {
  const { heap } = cache;
  const catalog = new CatalogRestorer(heap);
  const owner = heap.createArena(0);
  const tables = Array.from(replay.tables, ([id, { schema: stored, tablets }]) => {
    const schema = catalog.schema(Number(id), stored);
    const fits = tablets.length > 0 && tablets.length === tabletCountOf(schema) && !isTemporary(schema.name);
    insist(
      fits && tablets.flat().every(({ rowset }) => rowset.firstVersion <= replay.version),
      `table "${schema.name}" is impossible`,
    );
    return new TableVersion(
      schema,
      tablets.map((entries) => entries.map((entry) => restoreEntry(cache, owner, schema, entry))),
    );
  });
  const manifest = new Manifest(heap, replay.version).with({
    schemas: Array.from(replay.schemas.values(), (name) => [name, name]),
    tables: tables.map((table) => [table.schema.name, table]),
    views: Array.from(replay.views.values(), (view) => [view.name, catalog.view(view)]),
    definitions: Array.from(replay.definitions.values(), (stored) => [
      definitionKey(stored.kind, stored.name),
      catalog.definition(stored),
    ]),
  });
  heap.free(owner);
  for (const table of tables) {
    const { schema } = table;
    insist(
      manifest.findTable(schema.name) === table && manifest.tableWithId(schema.id) === table,
      `table "${schema.name}" is there twice`,
    );
    for (const key of schema.foreignKeys ?? []) checkForeignKey(schema, key, manifest.tableWithId(key.table)?.schema);
  }
  return { manifest, functionNames: [...catalog.functionNames] };
}
