import { mergedEntryOf } from '../../operators/write/compaction.js';
import { Checksums } from '../../persistence/checksums.js';
import { ColumnCache } from '../../persistence/column-cache.js';
import { Difference, type TableEntry } from '../../persistence/difference.js';
import { ExtentReader } from '../../persistence/extent-reader.js';
import { stateOf } from '../../persistence/file-state.js';
import { SavedCopy } from '../../persistence/saved-copy.js';
import type { Manifest } from '../../storage/manifest.js';
import { fileOfContent } from '../../types/memory-file.js';
import type { Cancellation } from '../cancellation.js';
import { mergeRequestOf } from '../compaction.js';
import type { Engine } from '../engine.js';
import { DatabaseStore } from './open-store.js';

/** A rowset with deleted rows is rewritten for the copy, so that nothing that was deleted leaves with it. */
function addLiveRows(copy: SavedCopy, added: TableEntry, engine: Engine, cancellation: Cancellation): Promise<void> {
  const { schema, entry } = added;
  if (entry.liveRows === entry.rowCount) return copy.add(added, entry);
  return engine.admission.run({ cancellation, rewind: () => {} }, (ticket) =>
    engine.execute(
      mergeRequestOf(engine, schema, [entry]),
      cancellation,
      ({ query }) => copy.add(added, mergedEntryOf(query, [entry]).entry),
      ticket,
    ),
  );
}

/** `db.save`. The version must be pinned. */
export async function saveDatabase(
  engine: Engine,
  manifest: Manifest,
  cancellation: Cancellation,
): Promise<Uint8Array> {
  const { heap, store, platform } = engine;
  const checksums = new Checksums(heap);
  try {
    const reader = new ExtentReader(
      '',
      fileOfContent(new Uint8Array(0)),
      checksums,
      cancellation.untilEnd(),
      platform.yieldToHost,
    );
    const whole = Difference.whole(heap, stateOf(heap, manifest));
    const copy = new SavedCopy(
      store instanceof DatabaseStore ? store.cache : new ColumnCache(heap, reader),
      reader.pause,
    );
    for (const added of whole.added) await addLiveRows(copy, added, engine, cancellation);
    return await copy.finish(whole);
  } finally {
    checksums.free();
  }
}
