import type { QueryContext } from '../../pipeline/query-context.js';
import type { Cutoff } from '../../storage/cutoff.js';
import type { KeyColumn } from '../../storage/key-codec.js';
import { RepeatFilter } from '../../storage/repeat-filter.js';
import { RunCollector } from '../../storage/run-collector.js';
import { RUN_ROWS } from '../../storage/sort-keys.js';
import type { Steps } from '../../types/steps.js';
import { Chunk, MAX_CHUNK_ROWS } from '../../wasm/chunk.js';
import type { Scratch } from '../../wasm/scratch.js';
import { type RowWindow, resolveWindow } from '../limit.js';
import { tightenCutoff } from '../scan/scan-cutoff.js';
import type { AggregateLayout } from './aggregate-layout.js';
import type { GroupTable } from './group-table.js';
import type { Records } from './records.js';

/** A limit above a grouping takes only the groups in `window`. */
export interface LeadingGroupsSpec {
  /**
   * The leading keys of the top-N, by their positions among the grouping's keys. Without any there is no order and no
   * aggregate, so the first groups will do.
   */
  readonly order: readonly KeyColumn[];
  readonly window: RowWindow;
  /** The slot of the cutoff that the sinks share with their scan. */
  readonly cutoffSlot?: number;
}

/** With fewer groups than this for each wanted one, too few rows could be dropped. */
const MIN_GROUPS_PER_WANTED = 4;
/** While the groups are fewer than this many morsels they stay in the cache, and finding one costs less than a test. */
const MIN_MORSELS_TO_TEST = 1 / 4;
/** Groups may come in reverse order. After a chunk that loses less than this share the search rests, ever longer. */
const MIN_DROPPED_SHARE = 1 / 4;
const FIRST_REST_CHUNKS = 4;
const NO_ROWS = new Chunk([], 0);

/**
 * Drops the rows that come after as many of one sink's groups as are wanted. That leaves some groups incomplete, but
 * only ones that the top-N will drop, whichever groups the other sinks have.
 */
export class LeadingGroups {
  private readonly wanted: number;
  private readonly losers: RepeatFilter;
  /** The collector's columns are the keys of the order. */
  private collector?: RunCollector;
  private cutoff?: Cutoff;
  private knownGroups = 0;
  private restingChunks = 0;
  private nextRestChunks = FIRST_REST_CHUNKS;
  private isResting = false;
  private isWorthTesting = false;

  constructor(
    private readonly spec: LeadingGroupsSpec,
    private readonly layout: AggregateLayout,
    private readonly table: GroupTable,
    private readonly query: QueryContext,
  ) {
    this.wanted = resolveWindow(spec.window, query).end;
    this.losers = new RepeatFilter(query.arena);
  }

  /** The rows whose groups may be wanted. Those of one group keep their order. */
  select(chunk: Chunk, scratch: Scratch): Chunk {
    const { columns, rowCount } = chunk;
    if (this.spec.order.length === 0) return this.knownGroups < this.wanted ? chunk : NO_ROWS;
    this.isResting = this.restingChunks-- > 0;
    if (!this.cutoff || this.isResting || !this.isWorthTesting) return chunk;
    const keys = this.spec.order.map(({ column }) => columns[this.layout.keyColumns[column]]);
    const rows = this.cutoff.select(new Chunk(keys, rowCount), scratch, this.losers, true);
    const hasPaid = rowCount - rows.count >= rowCount * MIN_DROPPED_SHARE;
    this.restingChunks = hasPaid ? 0 : this.nextRestChunks;
    this.nextRestChunks = hasPaid ? FIRST_REST_CHUNKS : this.nextRestChunks * 2;
    return rows.count < rowCount ? chunk.select(rows) : chunk;
  }

  /** Takes note of the groups that the last chunk added to the table. */
  *update(wasHashed: boolean, scratch: Scratch): Steps {
    const { table, wanted } = this;
    const added = table.groupCount - this.knownGroups;
    this.knownGroups = table.groupCount;
    if (this.spec.order.length === 0) return;
    // Breaking ties reads the later keys, which a directory takes by their codes.
    const isCheaper = wasHashed || this.spec.order.length === 1;
    this.isWorthTesting ||= isCheaper && table.groupCount >= this.query.settings.morsel_rows * MIN_MORSELS_TO_TEST;
    if (this.collector) {
      if (added > 0 && !this.isResting) yield* this.collect(this.collector, table.lastRecords(added), scratch);
      return;
    }
    // A scan tests numbers as they are stored, which pays among fewer groups too.
    if (this.spec.cutoffSlot === undefined && !this.isWorthTesting) return;
    const fewestGroups = Math.max(wanted * MIN_GROUPS_PER_WANTED, this.query.settings.chunk_rows / 2);
    if (table.groupCount < fewestGroups || fewestGroups > RUN_ROWS) return;
    this.collector = this.createCollector();
    for (const records of table.scan(MAX_CHUNK_ROWS)) yield* this.collect(this.collector, records, scratch);
  }

  private createCollector(): RunCollector {
    const { query } = this;
    const { order, cutoffSlot } = this.spec;
    const key = order.map((column, position) => ({ ...column, column: position }));
    const format = { types: order.map(({ type }) => type), key, isInTable: false };
    return new RunCollector(query.heap, query.arena, format, this.wanted, (cutoff) => {
      this.cutoff = cutoff;
      if (cutoffSlot !== undefined) tightenCutoff(query, cutoffSlot, cutoff.withTies);
    });
  }

  private *collect(collector: RunCollector, records: Records, scratch: Scratch): Steps {
    const keys = this.layout.keys.view(records, scratch);
    const ordered = this.spec.order.map(({ column }) => keys[column]);
    collector.append(new Chunk(ordered, records.count));
    if (collector.isFull) yield* collector.makeRoom();
  }
}
