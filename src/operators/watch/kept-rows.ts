import { Physical, WeightLayout } from '../../bindings/generated.js';
import { MorselError } from '../../types/errors.js';
import { BIGINT, HUGEINT, physicalOf, type SqlType } from '../../types/sql-type.js';
import type { Steps } from '../../types/steps.js';
import type { Heap, Pointer } from '../../wasm/heap.js';
import type { Scratch } from '../../wasm/scratch.js';
import { FlatVector, type Vector } from '../../wasm/vector.js';
import { KeyLayout } from '../aggregate/key-layout.js';
import type { Records } from '../aggregate/records.js';
import type { SignedRows } from './kept.js';
import { KeptRecords } from './kept-records.js';

/** A type of the same width whose equal values have equal bits. So a row with -0.0 is not taken for one with 0.0. */
function asBits(type: SqlType): SqlType {
  if (physicalOf(type) === Physical.F64) return BIGINT;
  return physicalOf(type) === Physical.Interval ? HUGEINT : type;
}

/** A bag of rows. Equal rows share a record, which is listed once for each. */
export class KeptRows extends KeptRecords {
  protected readonly values: KeyLayout;

  constructor(
    heap: Heap,
    owner: Pointer,
    protected readonly types: readonly SqlType[],
    private readonly maxRows: number,
  ) {
    const keys = new KeyLayout(types.map(asBits));
    super(heap, owner, { keys, stride: keys.bytes + WeightLayout.byteLength });
    this.values = new KeyLayout(types);
  }

  *add(rows: SignedRows): Steps {
    const keys = this.types.map((type, column) => {
      const { data, validity } = rows.columns[column].flat();
      return new FlatVector(asBits(type), data, validity);
    });
    const { groups } = yield* this.table.find(keys, rows);
    this.enter(groups, rows.signs, rows.count, false);
    if (this.listedCount > this.maxRows) throw new MorselError('LIMIT', 'A watch has too many rows to keep');
  }

  settle(): number | undefined {
    this.settleList();
    return undefined;
  }

  protected read(records: Records, columns: readonly number[], scratch: Scratch): Vector[] {
    const values = this.values.view(records, scratch);
    return columns.map((column) => values[column]);
  }
}
