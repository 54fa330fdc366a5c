import { isValid, putBit } from '../vector/bitmap';
import { placeAt } from './partitions';

export enum Ranking {
  RowNumber,
  Rank,
  DenseRank,
  PercentRank,
  CumeDist,
}

/** Writes DOUBLEs for the last two kinds, and BIGINTs for the others. */
export function rankRows(ranking: Ranking, places: usize, count: u32, out: usize): void {
  for (let index: u32 = 0; index < count; index++) {
    const place = placeAt(places, index);
    const start = place.partitionStart;
    const size = place.partitionEnd - start;
    const result = out + (index << 3);
    if (ranking === Ranking.RowNumber) store<u64>(result, place.row - start + 1);
    else if (ranking === Ranking.Rank) store<u64>(result, place.peersStart - start + 1);
    else if (ranking === Ranking.DenseRank) store<u64>(result, place.group - place.firstGroup + 1);
    else if (ranking === Ranking.CumeDist) store<f64>(result, <f64>(place.peersEnd - start) / <f64>max<u32>(size, 1));
    else store<f64>(result, <f64>(place.peersStart - start) / <f64>max<u32>(size - 1, 1));
  }
}

/**
 * `ntile`: the first tiles take a row more where they cannot be equal. Returns whether every count was positive. An
 * empty frame that stands for a partition gives NULL.
 */
export function tileRows(
  places: usize,
  tileCounts: usize,
  validity: usize,
  count: u32,
  out: usize,
  outValidity: usize,
): bool {
  for (let index: u32 = 0; index < count; index++) {
    const wanted = isValid(validity, index) ? load<i64>(tileCounts + (index << 3)) : 1;
    if (wanted <= 0) return false;
    const place = placeAt(places, index);
    const position = place.row - place.partitionStart;
    const size = place.partitionEnd - place.partitionStart;
    putBit(outValidity, index, <u32>(size !== 0 && isValid(validity, index)));
    if (!size) continue;
    const tiles = <u32>min<i64>(wanted, size);
    const small = size / tiles;
    const largeTiles = size % tiles;
    const tile = position < largeTiles * (small + 1) ? position / (small + 1) : (position - largeTiles) / small;
    store<u64>(out + (index << 3), min(tile + 1, tiles));
  }
  return true;
}
