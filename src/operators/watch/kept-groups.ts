import { MAX_EXACTLY_SUMMED_ROWS } from '../../bindings/generated.js';
import { MorselError } from '../../types/errors.js';
import { INTEGER, widthOf } from '../../types/sql-type.js';
import type { Steps } from '../../types/steps.js';
import type { Heap, Pointer } from '../../wasm/heap.js';
import type { Scratch } from '../../wasm/scratch.js';
import { FlatVector, type Vector } from '../../wasm/vector.js';
import { readOutput } from '../aggregate/read-output.js';
import type { Records, Targets } from '../aggregate/records.js';
import { depthForGroup } from './depth.js';
import type { SignedRows } from './kept.js';
import type { KeptInput, KeptLayout } from './kept-layout.js';
import { KeptRecords } from './kept-records.js';
import { KeptTable } from './kept-table.js';
import { Pool } from './pool.js';

/** The groups of a grouping. It reads as their keys, and then the results of their aggregates. */
export class KeptGroups extends KeptRecords {
  private readonly pairTables: readonly KeptTable[];
  private readonly pool: Pool;
  private rowsSeen = 0;

  constructor(
    heap: Heap,
    owner: Pointer,
    protected override readonly layout: KeptLayout,
    private readonly depth: number,
  ) {
    super(heap, owner, layout);
    this.pairTables = layout.distinctPairs.map((pairs) => new KeptTable(heap, pairs, this.arena));
    this.pool = new Pool(heap, this.arena);
  }

  *add(rows: SignedRows): Steps {
    const { layout } = this;
    const { kernels } = this.heap;
    const { columns, signs, count, scratch } = rows;
    this.rowsSeen += count;
    if (this.rowsSeen > MAX_EXACTLY_SUMMED_ROWS) throw new MorselError('LIMIT', 'A watch has summed too many rows');
    const targets = yield* this.table.find(columns.slice(0, layout.keyCount), rows);
    const { groups, onlyRecord } = targets;
    if (groups && signs) this.enter(groups, signs, count, true);
    else this.countRows(layout.allRows, targets, signs);
    this.update(layout.allRows, targets, rows);
    for (const [index, pairs] of layout.distinctPairs.entries()) {
      const keys = [columns[pairs.column], ...(onlyRecord ? [] : [new FlatVector(INTEGER, groups, 0)])];
      const records = yield* this.pairTables[index].find(keys, rows);
      const pairSigns = scratch.allocate(count * 4);
      kernels.weighRows(records.groups, pairs.keys.bytes, signs, count, pairSigns);
      this.countRows(pairs, targets, pairSigns);
      this.update(pairs, targets, { ...rows, signs: pairSigns });
    }
    this.isTouched = true;
  }

  /** Takes first rows that are grouped already: the keys, the number of rows, and a total for each state. */
  *addTotals(rows: SignedRows): Steps {
    const { keyCount, allRows } = this.layout;
    const { groups, onlyRecord, count } = yield* this.table.find(rows.columns.slice(0, keyCount), rows);
    const offsets = [allRows.rowsOffset, ...allRows.states.map(({ offset }) => offset)];
    for (const [position, offset] of offsets.entries()) {
      const { type, data, validity } = rows.columns[keyCount + position].flat();
      this.heap.kernels.storeTotals(groups, onlyRecord + offset, widthOf(type), data, validity, count);
    }
  }

  settle(): number | undefined {
    if (!this.isLoaded) this.listAll();
    else if (!this.isTouched) return undefined;
    this.settleList();
    for (const { retractable, offset } of this.layout.allRows.states) {
      if (retractable.kind !== 'min' && retractable.kind !== 'max') continue;
      const position = this.heap.kernels.findRunOut(this.list, offset, this.listedCount);
      if (position >= 0) return depthForGroup(this.depth, this.weightAt(position));
    }
    return undefined;
  }

  protected read(records: Records, columns: readonly number[], scratch: Scratch): Vector[] {
    const { layout } = this;
    const keys = layout.keys.view(records, scratch);
    const context = { heap: this.heap, arena: scratch.owner, parameters: [] };
    return columns.map((column) => {
      if (column < keys.length) return keys[column];
      const steps = readOutput(layout.outputs[column - keys.length], records, scratch, context);
      for (let step = steps.next(); ; step = steps.next()) if (step.done) return step.value;
    });
  }

  /** Without keys there is one group, even of no rows. */
  private listAll(): void {
    for (const { first, stride, count } of this.table.scan()) {
      this.reserve(count);
      this.heap.kernels.listGroups(first, stride, count, this.weightOffset, this.list + this.listedCount * 4);
      this.listedCount += count;
    }
  }

  private countRows({ rowsOffset }: KeptInput, { groups, onlyRecord, count }: Targets, signs: Pointer): void {
    const { kernels } = this.heap;
    if (signs) kernels.countSigned(groups, onlyRecord + rowsOffset, 0, true, signs, count);
    else kernels.countRows(groups, onlyRecord + rowsOffset, count);
  }

  private update({ states }: KeptInput, { groups, onlyRecord }: Targets, rows: SignedRows): void {
    const { heap, pool, depth, arena: owner } = this;
    const { columns, signs, count, scratch } = rows;
    for (const { retractable, column, offset } of states) {
      const update = {
        heap,
        scratch,
        owner,
        groups,
        offset: onlyRecord + offset,
        count,
        morsel: 0,
        signs,
        pool,
        depth,
      };
      retractable.update(update, columns[column]);
    }
  }
}
