import type { Physical } from '../bindings/generated.js';
import { BOOLEAN, physicalOf, type SqlType } from '../types/sql-type.js';
import type { Value } from '../types/value.js';
import type { Pointer } from '../wasm/heap.js';
import type { Scratch } from '../wasm/scratch.js';
import { vectorOf } from '../wasm/values.js';
import { FlatVector } from '../wasm/vector.js';
import type { Invocation } from './invocation.js';

// A probe that meets a taken slot costs a mispredicted branch. So a set has at least 2 slots a member, and a small one,
// which stays in the cache anyway, up to 32.
const SPARSE_EXTRA_BITS = 5;
const MAX_SPARSE_BITS = 12;

/** The values of an IN list or the labels of an ENUM, hashed. */
export class ValueSet {
  private readonly physical: Physical;
  private readonly members: Pointer;
  private readonly bits: number;
  private readonly slots: Pointer;

  constructor(type: SqlType, values: readonly NonNullable<Value>[], home: Scratch) {
    const countBits = 32 - Math.clz32(values.length);
    this.physical = physicalOf(type);
    this.members = vectorOf(home, type, values).data;
    this.bits = Math.max(countBits + 1, Math.min(countBits + SPARSE_EXTRA_BITS, MAX_SPARSE_BITS));
    this.slots = home.allocateZeroed(4 * 2 ** this.bits);
    const hashes = home.allocate(values.length * 4);
    home.heap.kernels.fillValueSet(this.physical, this.slots, this.bits, this.members, values.length, hashes);
  }

  /** Writes the position of each string among the members, and returns the first row that is none of them, or -1. */
  find({ kernels, args, validity, count, out }: Invocation, orNull: boolean): number {
    return kernels.findInValueSet(this.slots, this.bits, this.members, args[0].data, validity, orNull, count, out);
  }

  contains(values: FlatVector, count: number, scratch: Scratch): FlatVector {
    const out = scratch.allocate(count * 4);
    scratch.heap.kernels.probeValueSet(this.physical, this.slots, this.bits, this.members, values.data, count, out);
    return new FlatVector(BOOLEAN, out, values.validity);
  }
}
