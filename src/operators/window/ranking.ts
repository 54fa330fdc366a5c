import { MorselError } from '../../types/errors.js';
import { Ranking } from '../../wasm/generated.js';
import { FlatVector } from '../../wasm/vector.js';
import type { WindowCall } from './window-call.js';
import type { Slice } from './window-rows.js';

const RANKINGS: Record<string, Ranking> = {
  row_number: Ranking.RowNumber,
  rank: Ranking.Rank,
  dense_rank: Ranking.DenseRank,
  percent_rank: Ranking.PercentRank,
  cume_dist: Ranking.CumeDist,
};

/** The functions of a row's place in its partition. */
export function rankRows({ name, type, args }: WindowCall, { places, count, scratch, evaluate }: Slice): FlatVector {
  const { kernels } = scratch.heap;
  const out = scratch.allocate(count * 8);
  if (name !== 'ntile') {
    kernels.rankRows(RANKINGS[name], places, count, out);
    return new FlatVector(type, out, 0);
  }
  const { data, validity } = evaluate(args[0]);
  if (kernels.tileRows(places, data, validity, count, out)) return new FlatVector(type, out, validity);
  throw new MorselError('CONVERSION', 'The argument of ntile must be greater than 0');
}
