import { SAMPLE_LEVELS, SampleLayout, StateKind } from '../../wasm/generated.js';
import type { Pointer } from '../../wasm/heap.js';
import { physicalOf } from '../../wasm/physical.js';
import type { Scratch } from '../../wasm/scratch.js';
import { Selection } from '../../wasm/selection.js';
import type { FlatVector, Vector } from '../../wasm/vector.js';
import type { Accumulator, Update } from './accumulators.js';
import type { Reading } from './readers.js';
import type { Targets } from './records.js';
import type { StateUse } from './signature.js';

function hashesOf({ type, data, validity }: FlatVector, count: number, scratch: Scratch): Pointer {
  const hashes = scratch.allocate(count * 4);
  scratch.heap.kernels.hashValues(physicalOf(type), data, validity, count, 0, hashes);
  return hashes;
}

/** The rows whose values the samples at `offset` may want. */
export function sampledRows(values: FlatVector, targets: Targets, offset: number, scratch: Scratch): Selection {
  const { groups, onlyRecord, count } = targets;
  const hashes = hashesOf(values, count, scratch);
  const rows = scratch.allocate(count * 4);
  const listed = scratch.heap.kernels.selectSampled(groups, onlyRecord + offset, hashes, values.validity, count, rows);
  return new Selection(rows, listed, scratch);
}

const SAMPLE: Accumulator = {
  kind: StateKind.Sample,
  bytes: SampleLayout.byteLength + SAMPLE_LEVELS * 2,
  countOffset: 0,
  update({ heap, scratch, groups, offset, count }: Update, values: Vector): void {
    heap.kernels.addToSamples(groups, offset, hashesOf(values.flat(), count, scratch), count);
  },
};

export const DISTINCT_ESTIMATE: StateUse = {
  accumulator: () => SAMPLE,
  read({ kernels, states, stride, count, out }: Reading): undefined {
    kernels.readEstimates(states, stride, count, out);
  },
};
