import { MomentsLayout, StateKind, type Statistic } from '../../wasm/generated.js';
import type { Vector } from '../../wasm/vector.js';
import { type Accumulator, commonValidity, type Update } from './accumulators.js';
import type { Reading } from './readers.js';
import type { StateUse } from './signature.js';

/** As in SQL, the dependent variable comes first. */
function addMoments(update: Update, first: Vector, second?: Vector): void {
  const { heap, groups, offset, count } = update;
  const xs = second ?? first;
  const validity = commonValidity(update, first, xs);
  heap.kernels.addMoments(groups, offset, xs.flat().data, second ? first.flat().data : 0, validity, count);
}

const MOMENTS: Accumulator = { kind: StateKind.Moments, bytes: MomentsLayout.sumX, countOffset: 0, update: addMoments };
const PAIR_MOMENTS: Accumulator = { ...MOMENTS, kind: StateKind.PairMoments, bytes: MomentsLayout.byteLength };

/** All the statistics of the same one or two DOUBLEs share a state. */
export function statisticState(statistic: Statistic): StateUse {
  return {
    accumulator: (_, { args }) => (args.length > 1 ? PAIR_MOMENTS : MOMENTS),
    read({ kernels, states, stride, count, out, validity }: Reading): undefined {
      kernels.readStatistics(statistic, states, stride, count, out, validity);
    },
  };
}

/** For a product of DOUBLEs, or a bit operation on BIGINTs. */
export function foldState(kind: StateKind): StateUse {
  function update({ heap, groups, offset, count }: Update, values: Vector): void {
    const { data, validity } = values.flat();
    heap.kernels.foldValues(groups, offset, kind, data, validity, count);
  }
  return {
    accumulator: () => ({ kind, bytes: 8, update }),
    read({ kernels, states, stride, count, out }: Reading): undefined {
      kernels.readFolds(kind, states, stride, count, out);
    },
  };
}
