import type { OperatorFactory } from '../../pipeline/operator.js';
import type { QueryContext } from '../../pipeline/query-context.js';
import type { KeyColumn } from '../../storage/key-codec.js';
import { mergeInputs } from '../../storage/merging-reader.js';
import { ChainedReader, type RowsReader } from '../../storage/rows-reader.js';
import type { StoredColumn } from '../../storage/stored-rows.js';
import type { Chunk } from '../../wasm/chunk.js';
import type { Pointer } from '../../wasm/heap.js';
import type { Scratch } from '../../wasm/scratch.js';
import { RangeReaders, type ScanCounters } from './range-reader.js';
import { ScanContext } from './scan-context.js';
import { IDLE_READER, type MorselReader, type ScanSpec, scanFactory } from './scan-operator.js';
import type { TableAccess } from './table-access.js';

/** Starts once the `ScanPrepare` of the same access has finished. Its columns come out lazy. */
export interface TableScanSpec extends ScanSpec {
  readonly kind: 'tableScan';
  readonly access: TableAccess;
}

/** The key to merge by. One rowset is in key order as it is, and can be read by several drivers. */
function mergeKeyOf({ order }: TableAccess, { queue: { ranges } }: ScanContext): readonly KeyColumn[] | undefined {
  return order && ranges.some(({ rowset }) => rowset !== ranges[0].rowset) ? order : undefined;
}

class TableReader implements MorselReader {
  readonly isReady: boolean = true;
  isDone = false;
  morsel?: number;
  private rows?: RowsReader;
  private readonly output: readonly StoredColumn[];
  private readonly readers: RangeReaders;
  private readonly mergeKey?: readonly KeyColumn[];

  constructor(
    { access, types }: TableScanSpec,
    private readonly context: ScanContext,
    private readonly query: QueryContext,
    private readonly driversOfQueue: number,
    counters: ScanCounters,
  ) {
    this.output = access.columns.slice(0, types.length);
    this.readers = new RangeReaders(access, query, counters);
    this.mergeKey = mergeKeyOf(access, context);
  }

  read(scratch: Scratch, maxRows: number): Chunk | undefined {
    if (this.rows && !this.rows.isDone) return this.rows.read(scratch, maxRows)?.toChunk(this.output);
    if (!this.mergeKey) this.rows = this.takeMorsel();
    else this.rows = this.rows ? undefined : this.mergeRowsets(this.mergeKey);
    this.isDone = !this.rows;
    return undefined;
  }

  close(): void {
    this.context.release();
  }

  private takeMorsel(): RowsReader | undefined {
    const { context, query, driversOfQueue, readers } = this;
    const morsel = context.queue.take(query.settings.morsel_rows, driversOfQueue, readers.access.cutoff?.isBackward);
    if (!morsel) return undefined;
    this.morsel = morsel.rowsBefore + morsel.start;
    return readers.open(morsel);
  }

  private mergeRowsets(key: readonly KeyColumn[]): RowsReader {
    const { heap, arena, settings } = this.query;
    const byRowset = new Map<Pointer, RowsReader[]>();
    for (const range of this.context.queue.ranges) {
      if (!byRowset.has(range.rowset)) byRowset.set(range.rowset, []);
      byRowset.get(range.rowset)?.push(this.readers.open(range));
    }
    const inputs = Array.from(byRowset, ([rowset, readers]) => ({ rowset, reader: new ChainedReader(readers) }));
    return mergeInputs({ heap, arena, inputs, key, windowRows: settings.chunk_rows, counters: this.readers.counters });
  }
}

export const tableScanFactory: OperatorFactory<TableScanSpec> = scanFactory<TableScanSpec>({
  extent({ access }, query) {
    const contexts = ScanContext.allOf(query, access.slot);
    const rowCount = contexts.reduce((rows, { queue }) => rows + queue.rowCount, 0);
    if (contexts[0].isIndividual) return { rowCount, readerCount: contexts.length };
    return {
      rowCount,
      readerCount: mergeKeyOf(access, contexts[0]) ? 1 : Math.ceil(rowCount / query.settings.morsel_rows),
    };
  },
  share({ access }, query, dop) {
    // The reference that was kept for this pipeline goes to each context's first driver.
    const contexts = ScanContext.allOf(query, access.slot);
    for (let index = contexts.length; index < dop; index++) contexts[0].retain();
  },
  open(spec, driver, { counters, choices }) {
    const { query, index } = driver;
    const contexts = ScanContext.allOf(query, spec.access.slot);
    const context = contexts[index] ?? contexts[0];
    const isMerged = mergeKeyOf(spec.access, context) !== undefined;
    choices.morselQueue = context.isIndividual ? 'individual' : 'shared';
    if (spec.access.order) choices.keyOrder = isMerged ? 'merged' : 'stored';
    if (isMerged && index > 0) return { ...IDLE_READER, close: () => context.release() };
    return new TableReader(
      spec,
      context,
      query,
      context.isIndividual ? 1 : driver.dop,
      Object.assign(counters, { morsels: 0, rowsRead: 0, blocksSkipped: 0, multiGets: 0, valuesFetched: 0 }),
    );
  },
});
