import { type DriverContext, Operator, type OperatorFactory, type OperatorSpec } from '../../pipeline/operator.js';
import type { KeyColumn } from '../../storage/key-codec.js';
import { RowBuffer } from '../../storage/row-buffer.js';
import { BIGINT, INTEGER, physicalOf } from '../../types/sql-type.js';
import type { Steps } from '../../types/steps.js';
import { Chunk } from '../../wasm/chunk.js';
import type { Pointer } from '../../wasm/heap.js';
import { Selection } from '../../wasm/selection.js';
import { vectorOf } from '../../wasm/values.js';
import { ConstantVector, FlatVector } from '../../wasm/vector.js';
import { GroupFinder } from '../aggregate/group-finder.js';
import { GroupTable } from '../aggregate/group-table.js';
import { KeyLayout } from '../aggregate/key-layout.js';

/**
 * Spares a sort most of the rows that cannot be among the first `limit` of their partition. It goes by the first sort
 * key alone, and keeps ties. Each driver goes by its own rows, which keep their order and their morsels.
 */
export interface PartitionTopNSpec extends OperatorSpec {
  readonly kind: 'partitionTopN';
  readonly partition: readonly KeyColumn[];
  readonly order: KeyColumn;
  readonly limit: number;
}

/** Past this, the search ends if the partitions have on average no row to drop. The rest of the rows then just go on. */
const MAX_TABLE_BYTES = 2 ** 24;
/** Beaten contenders are dropped once there are this many times as many as can be needed, or as were left the last time. */
const PRUNING_GROWTH = 4;

class PartitionTopN extends Operator {
  override morsel = 0;
  /** The morsels that have come in, each with the number of contenders before it. */
  private readonly morsels: { readonly morsel: number; start: number }[] = [];
  private nextMorsel = 0;
  private table!: GroupTable;
  private finder!: GroupFinder;
  /** The rows that were among the first when they came, each with its group and its score. Later ones may have beaten them. */
  private contenders!: RowBuffer;
  private nextContender = 0;
  private contendersAfterPruning = 0;
  private rowsSeen = 0;
  private hasGivenUp = false;
  private passing?: Chunk;

  constructor(
    private readonly spec: PartitionTopNSpec,
    driver: DriverContext,
  ) {
    super(driver);
  }

  override prepare(): void {
    const { heap, spec } = this;
    const keys = new KeyLayout(spec.partition.map(({ type }) => type));
    this.table = GroupTable.create(heap, { keys, stride: keys.bytes + spec.limit * 8 }, this.query.arena);
    this.finder = new GroupFinder(this.table, this.scratch, this.query.settings.chunk_rows);
    this.contenders = new RowBuffer(heap, this.table.address);
  }

  override hasOutput(): boolean {
    const isDraining = this.isFinishing || this.hasGivenUp;
    return this.passing !== undefined || (isDraining && this.nextContender < this.contenders.rowCount);
  }

  override beginMorsel(morsel: number): void {
    this.morsels.push({ morsel, start: this.contenders.rowCount });
  }

  override pushChunk(chunk: Chunk): void {
    if (this.hasGivenUp) this.passing = chunk;
    else this.work = this.admit(chunk);
  }

  override pullChunk(): Chunk | undefined {
    const { passing, contenders } = this;
    const later = this.morsels.at(this.nextMorsel);
    if (later?.start === this.nextContender) {
      this.morsel = later.morsel;
      this.nextMorsel++;
      return undefined;
    }
    this.passing = undefined;
    if (passing) return passing;
    const count = Math.min(this.query.settings.chunk_rows, (later?.start ?? contenders.rowCount) - this.nextContender);
    const { columns, rowCount } = this.unbeaten(this.nextContender, count);
    this.nextContender += count;
    return new Chunk(columns.slice(2), rowCount);
  }

  override close(): void {
    if (this.table) this.heap.free(this.table.address);
  }

  private *admit({ columns, rowCount }: Chunk): Steps {
    const { scratch, table, spec } = this;
    const { kernels } = this.heap;
    scratch.reset();
    const keys = spec.partition.map(({ column }) => columns[column]);
    const targets = yield* this.finder.find(keys, rowCount);
    const groups =
      targets.groups ||
      new ConstantVector(vectorOf(scratch, INTEGER, [targets.onlyRecord]), rowCount, scratch).flat().data;
    const { column, descending = false, nullsFirst = false } = spec.order;
    const { type, data, validity } = columns[column].flat();
    const scores = scratch.allocate(rowCount * 8);
    kernels.scoreRows(physicalOf(type), data, validity, descending, nullsFirst, rowCount, scores);
    const leading = this.select(groups, scores, rowCount, true);
    const scored = [new FlatVector(INTEGER, groups, 0), new FlatVector(BIGINT, scores, 0), ...columns];
    if (leading.count > 0) this.contenders.append(new Chunk(scored, rowCount).select(leading));
    this.rowsSeen += rowCount;
    const { groupCount, layout } = table;
    this.hasGivenUp = groupCount * layout.stride > MAX_TABLE_BYTES && groupCount * spec.limit >= this.rowsSeen;
    const needed = Math.max(groupCount * spec.limit, this.contendersAfterPruning, this.query.settings.chunk_rows);
    if (this.contenders.rowCount > needed * PRUNING_GROWTH) yield* this.prune();
  }

  /** When the latest row of each key is wanted from a table in the order of time, every row is a contender for a while. */
  private *prune(): Steps {
    const { contenders, morsels } = this;
    const kept = new RowBuffer(this.heap, this.table.address);
    let first = 0;
    // The last entry stands for the end of the contenders.
    for (const morsel of [...morsels, { start: contenders.rowCount }]) {
      for (; first < morsel.start; yield) {
        const count = Math.min(this.query.settings.chunk_rows, morsel.start - first);
        const rows = this.unbeaten(first, count);
        if (rows.rowCount > 0) kept.append(rows);
        first += count;
      }
      morsel.start = kept.rowCount;
    }
    contenders.free();
    this.contenders = kept;
    this.contendersAfterPruning = kept.rowCount;
  }

  private unbeaten(first: number, count: number): Chunk {
    const { contenders, scratch } = this;
    scratch.reset();
    const rows = contenders.view(scratch).select(Selection.range(first, count, scratch));
    const [groups, scores] = rows.columns;
    return rows.select(this.select(groups.flat().data, scores.flat().data, count, false));
  }

  private select(groups: Pointer, scores: Pointer, count: number, areNew: boolean): Selection {
    const { scratch, table, spec } = this;
    const rows = scratch.allocate(count * 4);
    const offset = table.layout.keys.bytes;
    const listed = this.heap.kernels.selectTopRows(groups, offset, scores, spec.limit, areNew, count, rows);
    return new Selection(rows, listed, scratch);
  }
}

export const partitionTopNFactory: OperatorFactory<PartitionTopNSpec> = {
  create: (spec, driver) => new PartitionTopN(spec, driver),
};
