import type { OperatorFactory } from '../../pipeline/operator.js';
import { openParcel, Parcel } from '../../pipeline/parcel.js';
import type { QueryContext } from '../../pipeline/query-context.js';
import type { FetchCounters } from '../../storage/stored-rows.js';
import type { SqlType } from '../../types/sql-type.js';
import { Chunk } from '../../wasm/chunk.js';
import type { Pointer } from '../../wasm/heap.js';
import type { Scratch } from '../../wasm/scratch.js';
import { keptParcels } from '../shared-sink.js';
import { type MorselReader, type ScanSpec, scanFactory } from './scan-operator.js';

/**
 * A WITH query that has several users is computed once, and a `SharedSink` keeps its chunks as parcels. Each user reads
 * them through one of these scans, whose drivers take a few consecutive parcels at a time as their morsel.
 */
export interface SharedScanSpec extends ScanSpec {
  readonly kind: 'sharedScan';
  /** The query slot in which the sink leaves its parcels. */
  readonly parcelsSlot: number;
  /** The query slot that points at the count of morsels taken, which this scan's drivers share. */
  readonly slot: number;
  /** The types of a parcel's columns. Those after the last column that is read may be left out. */
  readonly keptTypes: readonly SqlType[];
  /** The positions in a parcel of the columns that this scan puts out. */
  readonly columns: readonly number[];
}

function parcelsPerMorsel({ settings }: QueryContext): number {
  return Math.ceil(settings.morsel_rows / settings.chunk_rows);
}

class ParcelReader implements MorselReader {
  readonly isReady: boolean = true;
  isDone = false;
  morsel?: number;
  private next = 0;
  private end = 0;
  private readonly parcels: readonly Pointer[];

  constructor(
    private readonly spec: SharedScanSpec,
    private readonly query: QueryContext,
    private readonly counters: FetchCounters & { morsels: number },
  ) {
    this.parcels = keptParcels(query, spec.parcelsSlot);
  }

  read(scratch: Scratch): Chunk | undefined {
    if (this.next === this.end) return this.takeMorsel();
    const { columns, rowCount } = openParcel(this.parcels[this.next++], this.spec.keptTypes, scratch, this.counters);
    return new Chunk(
      this.spec.columns.map((position) => columns[position]),
      rowCount,
    );
  }

  close(): void {}

  private takeMorsel(): undefined {
    const { query, parcels } = this;
    const morsel = query.heap.atomicAdd(query.getSlot(this.spec.slot), 1);
    const first = morsel * parcelsPerMorsel(query);
    this.isDone = first >= parcels.length;
    if (this.isDone) return;
    this.morsel = morsel;
    this.next = first;
    this.end = Math.min(first + parcelsPerMorsel(query), parcels.length);
    this.counters.morsels++;
  }
}

export const sharedScanFactory: OperatorFactory<SharedScanSpec> = scanFactory<SharedScanSpec>({
  extent(spec, query) {
    const rowCount = keptParcels(query, spec.parcelsSlot).reduce(
      (rows, parcel) => rows + query.heap.get(parcel + Parcel.rowCount),
      0,
    );
    return { rowCount, readerCount: Math.ceil(rowCount / query.settings.morsel_rows) };
  },
  share: (spec, query) => query.setSlot(spec.slot, query.heap.allocateZeroed(query.arena, 4)),
  open: (spec, { query }, { counters }) =>
    new ParcelReader(spec, query, Object.assign(counters, { morsels: 0, multiGets: 0, valuesFetched: 0 })),
});
