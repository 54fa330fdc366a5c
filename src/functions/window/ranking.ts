// The functions of a row's place in its partition.

import { Ranking } from '../../bindings/generated.js';
import { MorselError } from '../../types/errors.js';
import type { SqlType } from '../../types/sql-type.js';
import { BIGINT, DOUBLE } from '../../types/sql-type.js';
import type { Vector } from '../../wasm/vector.js';
import { FlatVector } from '../../wasm/vector.js';
import { doc } from '../entry.js';
import type { WindowCall } from './window-call.js';
import type { WindowFunction } from './window-function.js';
import { windowFunction } from './window-function.js';
import type { Slice, WindowEvaluator } from './window-rows.js';

function ranking(kind: Ranking, type: SqlType): Pick<WindowFunction, 'overloads' | 'start' | 'ownOrder'> {
  const rank = ({ places, count, scratch }: Slice): Vector => {
    const out = scratch.allocate(count * 8);
    scratch.heap.kernels.rankRows(kind, places, count, out);
    return new FlatVector(type, out, 0);
  };
  const ownOrder = kind === Ranking.DenseRank ? undefined : kind === Ranking.RowNumber ? 'row' : 'peers';
  return { overloads: [{ parameters: [], type }], ownOrder, start: () => inOneStep(rank) };
}

function tile({ args }: WindowCall, { places, count, scratch, evaluate }: Slice): Vector {
  const out = scratch.allocate(count * 8);
  const { data, validity } = evaluate(args[0]);
  const result = new FlatVector(BIGINT, out, scratch.allocateBitmap(count));
  if (scratch.heap.kernels.tileRows(places, data, validity, count, out, result.validity)) return result;
  throw new MorselError('CONVERSION', 'The argument of ntile must be greater than 0');
}

function inOneStep(compute: (slice: Slice) => Vector): WindowEvaluator {
  // biome-ignore lint/correctness/useYield: A slice is short, so its work needs no second step.
  return function* (slice) {
    return compute(slice);
  };
}

export const RANKINGS: readonly WindowFunction[] = [
  windowFunction('row_number', doc("The row's position in its partition, from 1.", 'row_number() OVER (ORDER BY y)'), {
    ...ranking(Ranking.RowNumber, BIGINT),
    counts: 'rows',
  }),
  windowFunction('rank', doc('The position of the first of its peers.', 'rank() OVER (ORDER BY x)'), {
    ...ranking(Ranking.Rank, BIGINT),
    counts: 'earlierRows',
  }),
  windowFunction('dense_rank rank_dense', doc('The rank without gaps.', 'dense_rank() OVER (ORDER BY x)'), {
    ...ranking(Ranking.DenseRank, BIGINT),
    counts: 'groups',
  }),
  windowFunction(
    'percent_rank',
    doc('(rank - 1) / (rows in the partition - 1).', 'percent_rank() OVER (ORDER BY x)'),
    ranking(Ranking.PercentRank, DOUBLE),
  ),
  windowFunction(
    'cume_dist',
    doc('The share of the partition up to its last peer.', 'cume_dist() OVER (ORDER BY x)'),
    ranking(Ranking.CumeDist, DOUBLE),
  ),
  windowFunction(
    'ntile',
    doc('Which of the given number of nearly equal parts the row is in.', 'ntile(3) OVER (ORDER BY y)'),
    {
      overloads: [{ parameters: ['BIGINT'], type: BIGINT }],
      listed: 'num_buckets BIGINT',
      ownOrder: 'row',
      start: (call) => inOneStep((slice) => tile(call, slice)),
    },
  ),
];
