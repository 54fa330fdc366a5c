import { Physical } from '../../bindings/generated.js';
import type { SqlType } from '../../types/sql-type.js';
import { isString, physicalOf, widthOf } from '../../types/sql-type.js';
import type { Pointer } from '../../wasm/heap.js';
import type { Scratch } from '../../wasm/scratch.js';
import { Selection } from '../../wasm/selection.js';
import type { FlatVector, Vector } from '../../wasm/vector.js';
import { adoptValues, hashVectors } from '../../wasm/vector-operations.js';
import { KeyVector } from './key-vector.js';
import type { Records } from './records.js';

interface KeyField {
  readonly type: SqlType;
  readonly physical: Physical;
  readonly width: number;
  readonly offset: number;
}

/** Whether its values are held as whole numbers of one word. */
export function isIntegerKey(type: SqlType): boolean {
  return physicalOf(type) === Physical.I32 || physicalOf(type) === Physical.I64;
}

/** The keys at the start of a group's record, and their way from vectors and back. */
export class KeyLayout {
  /** A multiple of 8, so that the states which follow are aligned. */
  readonly bytes: number;
  private readonly fields: KeyField[] = [];

  constructor(types: readonly SqlType[]) {
    let offset = 0;
    for (const type of types) {
      this.fields.push({ type, physical: physicalOf(type), width: widthOf(type), offset });
      offset += widthOf(type) + 1;
    }
    this.bytes = Math.ceil(offset / 8) * 8;
  }

  get firstWidth(): number {
    return this.fields[0].width;
  }

  offsetOf(key: number): number {
    return this.fields[key].offset;
  }

  hash(keys: readonly FlatVector[], count: number, scratch: Scratch): Pointer {
    return hashVectors(keys, count, scratch.allocate(count * 4), scratch.heap);
  }

  /** Writes the chosen rows to zeroed records. A key's long strings are copied to blocks under its owner, if it has one. */
  write(
    keys: readonly FlatVector[],
    rows: Selection,
    { first, stride, count }: Records,
    ownerOf: (key: number) => Pointer,
  ): void {
    const { heap } = rows.scratch;
    this.fields.forEach(({ type, width, offset }, index) => {
      const { data, validity } = keys[index];
      const owner = isString(type) && ownerOf(index);
      if (owner) {
        const views = keys[index].select(rows).flat().data;
        adoptValues(type, views, count, (bytes) => heap.allocate(owner, bytes), heap);
        heap.kernels.copyFields(width, views, width, count, first + offset, stride);
      } else heap.kernels.pickFields(width, data, width, rows.indices, count, first + offset, stride);
      if (validity) heap.kernels.writeNullFlags(validity, rows.indices, count, first + offset + width, stride);
    });
  }

  /** The keys, each of which is read when it is asked for. The records must stay until then. */
  view(records: Records, scratch: Scratch): Vector[] {
    return this.fields.map(
      ({ type, offset }) => new KeyVector(type, { ...records, first: records.first + offset }, scratch),
    );
  }

  read(records: Records, scratch: Scratch): FlatVector[] {
    return this.view(records, scratch).map((key) => key.flat());
  }

  /** The rows whose keys differ from the keys in their record of `groups`. */
  mismatches(keys: readonly FlatVector[], groups: Pointer, count: number, scratch: Scratch): Selection {
    const rows = scratch.allocate(count * 4 + 4);
    let found = 0;
    this.fields.forEach(({ physical, offset }, index) => {
      const { data, validity } = keys[index];
      found += scratch.heap.kernels.rejectGroups(physical, data, validity, count, groups, offset, rows + found * 4);
    });
    return new Selection(rows, found, scratch);
  }
}
