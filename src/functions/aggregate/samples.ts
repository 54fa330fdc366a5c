import { SAMPLE_LEVELS, SampleLayout, StateKind } from '../../bindings/generated.js';
import { BIGINT } from '../../types/sql-type.js';
import type { Pointer } from '../../wasm/heap.js';
import type { Scratch } from '../../wasm/scratch.js';
import { Selection } from '../../wasm/selection.js';
import type { FlatVector, Vector } from '../../wasm/vector.js';
import { hashVectors } from '../../wasm/vector-operations.js';
import { doc } from '../entry.js';
import { fingerprinted } from '../scalar/fingerprint.js';
import type { AggregateFunction, StateUse } from './aggregate-function.js';
import { aggregate, orZero } from './aggregate-function.js';
import { ANY } from './parameters.js';
import type { Accumulator, Reading, Update } from './state.js';

function hashesOf(values: FlatVector, count: number, scratch: Scratch): Pointer {
  return hashVectors([values], count, scratch.allocate(count * 4), scratch.heap);
}

/** The rows whose values the samples at `offset` may want. */
export function sampledRows(
  values: FlatVector,
  groups: Pointer,
  offset: number,
  count: number,
  scratch: Scratch,
): Selection {
  const hashes = hashesOf(values, count, scratch);
  const rows = scratch.allocate(count * 4);
  const listed = scratch.heap.kernels.selectSampled(groups, offset, hashes, values.validity, count, rows);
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

const DISTINCT_ESTIMATE: StateUse = {
  accumulator: () => SAMPLE,
  read({ kernels, states, stride, count, out }: Reading): undefined {
    kernels.readEstimates(states, stride, count, out);
  },
};

export const ESTIMATES: readonly AggregateFunction[] = [
  aggregate(
    'approx_count_distinct',
    doc(
      'The distinct values: exact up to 8,192, then with a standard error of at most 1.6%.',
      'approx_count_distinct(s)',
    ),
    [
      {
        parameters: [{ ...ANY, convert: fingerprinted }],
        returns: BIGINT,
        state: DISTINCT_ESTIMATE,
        repeats: 'sampled',
        finish: orZero,
      },
    ],
  ),
];
