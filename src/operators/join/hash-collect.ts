import { CACHED_SLOTS, JoinTableLayout, KEY_FIELD_STRIDE, KeyFieldLayout } from '../../bindings/generated.js';
import { type DriverContext, Operator, type OperatorFactory, type OperatorSpec } from '../../pipeline/operator.js';
import { describeAsParcel, openParcel } from '../../pipeline/parcel.js';
import { RowBuffer } from '../../storage/row-buffer.js';
import { RUN_ROWS } from '../../storage/sort-keys.js';
import { isString, physicalOf } from '../../types/sql-type.js';
import type { Steps } from '../../types/steps.js';
import { Chunk, MAX_CHUNK_ROWS } from '../../wasm/chunk.js';
import type { Pointer } from '../../wasm/heap.js';
import { Scratch } from '../../wasm/scratch.js';
import type { Vector } from '../../wasm/vector.js';
import { sliceOf } from '../../wasm/vector-operations.js';
import { readWordList, wordAddress, writeWordList } from '../../wasm/word-list.js';
import { allocateInSteps } from './allocate-in-steps.js';
import { SHARED_TABLE_BYTES, SharedTable } from './hash-table.js';
import type { HashTableSpec } from './join-spec.js';

export interface HashCollectSpec extends OperatorSpec {
  readonly kind: 'hashCollect';
  readonly table: HashTableSpec;
}

/** Direct addressing may take this many slots for each row: it needs no stored keys, and keeps neighbours together. */
const MAX_SLOTS_PER_ROW = 12;
/** Up to this size a sparse direct table is still quicker than hashing, if its rows repay the clearing. */
const MEDIUM_SLOT_COUNT = 2 ** 20;
const MAX_SLOTS_PER_ROW_OF_MEDIUM = 64;
const ROWS_PER_BLOOM_WORD = 6;

function rowBitsOf(rowCount: number): number {
  return 32 - Math.clz32(rowCount);
}

/** Collects a join's build rows, stored columns as refs. The last driver to finish joins the parts and sizes the table. */
class HashCollect extends Operator {
  private readonly shared: Pointer;
  private readonly flatPositions: readonly number[];
  private buffer?: RowBuffer;

  constructor(
    private readonly table: HashTableSpec,
    driver: DriverContext,
  ) {
    super(driver);
    this.shared = this.query.getSlot(table.slot);
    const { keys, alternatives = [], ordered = [], checked, types } = table;
    // Conditions may read a row very often. Strings stay lazy, since they are long, and are tested by their codes.
    this.flatPositions = [
      ...[...keys, ...alternatives.flat(), ...ordered].map(({ position }) => position),
      ...checked.filter((position) => !isString(types[position])),
    ];
  }

  override pushChunk({ columns, rowCount }: Chunk): void {
    const withFlatKeys = [...columns];
    for (const position of this.flatPositions) withFlatKeys[position] = columns[position].flat();
    this.buffer ??= new RowBuffer(this.heap, this.shared);
    this.buffer.append(new Chunk(withFlatKeys, rowCount));
  }

  override setFinishing(): void {
    super.setFinishing();
    this.work = this.finish();
  }

  private *finish(): Steps {
    const { heap, shared, driver, scratch } = this;
    const parts = heap.get(shared + SharedTable.parts);
    if (this.buffer && driver.dop > 1)
      heap.set(wordAddress(parts, driver.index), describeAsParcel(heap, shared, this.buffer.view(scratch)));
    if (heap.atomicAdd(shared + SharedTable.finishedCollectors, 1) < driver.dop - 1) return;

    for (const [index, parcel] of readWordList(heap, parts).entries()) {
      if (parcel && index !== driver.index) yield* this.absorb(openParcel(parcel, this.table.types, scratch));
    }
    if (!this.buffer) return;
    const { rowCount } = this.buffer;
    heap.set(shared + SharedTable.rowCount, rowCount);
    const keyCount = yield* this.measureKeys(this.buffer.view(scratch));
    if (this.table.hasNullRow) this.buffer.appendNullRow();
    heap.set(shared + SharedTable.rows, describeAsParcel(heap, shared, yield* this.rowsToProbe(this.buffer)));
    yield* this.allocateChains(rowCount * (this.table.alternatives?.length ?? 1), keyCount);
    if (this.table.afterwards) heap.set(shared + SharedTable.matched, yield* allocateInSteps(heap, shared, rowCount));
  }

  /** The numbers of a small table are read now, so that a match gets them by its position, with no ref in between. */
  private *rowsToProbe(buffer: RowBuffer): Steps<Chunk> {
    const rows = buffer.view(new Scratch(this.heap, this.shared));
    if (rows.rowCount > RUN_ROWS) return rows;
    const columns: Vector[] = [];
    for (const column of rows.columns) {
      columns.push(isString(column.type) ? column : column.flat());
      if (rows.rowCount > MAX_CHUNK_ROWS) yield;
    }
    return new Chunk(columns, rows.rowCount);
  }

  private *absorb(part: Chunk): Steps {
    this.buffer ??= new RowBuffer(this.heap, this.shared);
    for (let first = 0; first < part.rowCount; first += RUN_ROWS, yield) {
      this.buffer.append(part, first, Math.min(RUN_ROWS, part.rowCount - first));
    }
  }

  /** Returns how many packed keys there can be, or Infinity when they must be hashed. */
  private *measureKeys({ columns, rowCount }: Chunk): Steps<number> {
    const { heap, shared } = this;
    const { keys, types } = this.table;
    const fields = heap.allocate(shared, keys.length * KEY_FIELD_STRIDE);
    let hasNullToMatch = false;
    for (const [key, { position, matchesNull }] of keys.entries()) {
      const field = fields + key * KEY_FIELD_STRIDE;
      heap.kernels.startKeyField(field, physicalOf(types[position]), false, false);
      for (let first = 0; first < rowCount; first += RUN_ROWS, yield) {
        const { data, validity } = sliceOf(columns[position].flat(), first);
        heap.kernels.coverValues(field, data, validity, Math.min(RUN_ROWS, rowCount - first));
      }
      hasNullToMatch ||= matchesNull && heap.u8[field + KeyFieldLayout.hasNulls] !== 0;
    }
    const keyCount = hasNullToMatch || this.table.alternatives ? 0 : heap.kernels.packKeyFields(fields, keys.length);
    heap.set(shared + SharedTable.fields, fields);
    // A packed key shares its slot with the number of a row.
    const isPacked = keyCount > 0 && keyCount < 2 ** (64 - rowBitsOf(rowCount));
    heap.set(shared + SharedTable.isPacked, Number(isPacked));
    return isPacked ? keyCount : Infinity;
  }

  private *allocateChains(rowCount: number, keyCount: number): Steps {
    const { heap, shared } = this;
    const chains = shared + SharedTable.byteLength;
    const medium = Math.min(MEDIUM_SLOT_COUNT, rowCount * MAX_SLOTS_PER_ROW_OF_MEDIUM);
    const isDirect = keyCount <= Math.max(CACHED_SLOTS, medium, rowCount * MAX_SLOTS_PER_ROW);
    const slotCount = Math.max(rowCount * 2, Math.min(rowCount * 8, CACHED_SLOTS));
    this.counters[isDirect ? 'directSlots' : 'hashedSlots'] = isDirect ? keyCount : slotCount;
    heap.set(
      chains + JoinTableLayout.slots,
      yield* allocateInSteps(heap, shared, isDirect ? keyCount * 4 : slotCount * 8),
    );
    heap.set(chains + JoinTableLayout.slotCount, isDirect ? 0 : slotCount);
    heap.set(chains + JoinTableLayout.rowBits, rowBitsOf(rowCount));
    heap.set(chains + JoinTableLayout.links, yield* allocateInSteps(heap, shared, (rowCount + 1) * 4));
    if (isDirect || slotCount <= CACHED_SLOTS) return;
    const bloomWords = Math.ceil(rowCount / ROWS_PER_BLOOM_WORD);
    heap.set(chains + JoinTableLayout.bloom, yield* allocateInSteps(heap, shared, bloomWords * 8));
    heap.set(chains + JoinTableLayout.bloomWords, bloomWords);
  }
}

export const hashCollectFactory: OperatorFactory<HashCollectSpec> = {
  share({ table }, query, dop) {
    const { heap } = query;
    const shared = heap.allocateZeroed(query.arena, SHARED_TABLE_BYTES);
    heap.set(shared + SharedTable.parts, writeWordList(heap, shared, new Array(dop).fill(0)));
    query.setSlot(table.slot, shared);
  },
  create: ({ table }, driver) => new HashCollect(table, driver),
};
