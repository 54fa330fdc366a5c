// Welford's updates and Chan's merge, which Pébay carried to cubes. They work from the mean, so values far from zero lose no digits to cancellation.

import { isValid, putBit } from '../vector/bitmap';
import { stateOf } from './state';

/** The state of one variable ends before `sumX`. */
@unmanaged
export class Moments {
  count: f64;
  meanX: f64;
  /** The sum of the squares of the distances from the mean. */
  squaresX: f64;
  /** The sum of their cubes. Only the state of one variable keeps it. */
  cubesX: f64;
  /** Unlike a running mean, a sum keeps an infinity. */
  sumX: f64;
  meanY: f64;
  squaresY: f64;
  sumY: f64;
  products: f64;
}

export enum Statistic {
  SampleVariance,
  Variance,
  SampleDeviation,
  Deviation,
  Skewness,
  SampleCovariance,
  Covariance,
  Correlation,
  PairCount,
  MeanX,
  MeanY,
  SquaresX,
  SquaresY,
  Products,
  Slope,
  Intercept,
  Determination,
}

/** `ys` is 0 for one variable. */
export function addMoments(groups: usize, offset: usize, xs: usize, ys: usize, validity: usize, count: u32): void {
  for (let row: u32 = 0; row < count; row++) {
    if (!isValid(validity, row)) continue;
    const state = changetype<Moments>(stateOf(groups, offset, row));
    const size = state.count + 1;
    const x = load<f64>(xs + (row << 3));
    const distanceX = x - state.meanX;
    const shift = distanceX / size;
    const meanX = state.meanX + shift;
    state.count = size;
    state.meanX = meanX;
    const squares = state.squaresX;
    const square = distanceX * (x - meanX);
    state.squaresX = squares + square;
    if (!ys) {
      state.cubesX += shift * (square * (size - 2) - 3 * squares);
      continue;
    }
    const y = load<f64>(ys + (row << 3));
    const distanceY = y - state.meanY;
    state.meanY += distanceY / size;
    state.squaresY += distanceY * (y - state.meanY);
    state.products += distanceX * (y - state.meanY);
    state.sumX += x;
    state.sumY += y;
  }
}

export function mergeMoments(state: Moments, other: Moments, isPair: bool): void {
  if (!other.count) return;
  const share = other.count / (state.count + other.count);
  const weight = state.count * share;
  const distanceX = other.meanX - state.meanX;
  state.cubesX +=
    other.cubesX +
    weight * distanceX * distanceX * distanceX * (1 - 2 * share) +
    3 * distanceX * ((1 - share) * other.squaresX - share * state.squaresX);
  state.count += other.count;
  state.meanX += distanceX * share;
  state.squaresX += other.squaresX + weight * distanceX * distanceX;
  if (!isPair) return;
  const distanceY = other.meanY - state.meanY;
  state.meanY += distanceY * share;
  state.squaresY += other.squaresY + weight * distanceY * distanceY;
  state.products += other.products + weight * distanceX * distanceY;
  state.sumX += other.sumX;
  state.sumY += other.sumY;
}

/** A single value has no spread, even if it is not finite. */
function spreadOf(state: Moments, squares: f64): f64 {
  return state.count > 1 ? squares : 0;
}

function statisticOf(state: Moments, statistic: Statistic): f64 {
  const size = state.count;
  const squaresX = spreadOf(state, state.squaresX);
  if (statistic <= Statistic.Deviation) {
    const variance = squaresX / (size - <f64>isOfSample(statistic));
    return statistic >= Statistic.SampleDeviation ? sqrt(variance) : variance;
  }
  if (statistic === Statistic.Skewness)
    return ((size * sqrt(size - 1)) / (size - 2)) * (state.cubesX / squaresX / sqrt(squaresX));
  const squaresY = spreadOf(state, state.squaresY);
  const covariance = state.products / size;
  const correlation = covariance / (sqrt(squaresX / size) * sqrt(squaresY / size));
  const slope = covariance / (squaresX / size);
  switch (statistic) {
    case Statistic.SampleCovariance:
      return state.products / (size - 1);
    case Statistic.Covariance:
      return covariance;
    case Statistic.Correlation:
      return correlation;
    case Statistic.PairCount:
      return size;
    case Statistic.MeanX:
      return state.sumX / size;
    case Statistic.MeanY:
      return state.sumY / size;
    case Statistic.SquaresX:
      return squaresX;
    case Statistic.SquaresY:
      return squaresY;
    case Statistic.Products:
      return state.products;
    case Statistic.Slope:
      return slope;
    case Statistic.Intercept:
      return state.sumY / size - slope * (state.sumX / size);
    default:
      return squaresY === 0 ? 1 : correlation * correlation;
  }
}

function isOfSample(statistic: Statistic): bool {
  return (
    statistic === Statistic.SampleVariance ||
    statistic === Statistic.SampleDeviation ||
    statistic === Statistic.SampleCovariance
  );
}

/** Clears the validity of the groups for which the statistic is not defined. */
export function readStatistics(
  statistic: Statistic,
  states: usize,
  stride: u32,
  count: u32,
  out: usize,
  validity: usize,
): void {
  for (let row: u32 = 0; row < count; row++) {
    const state = changetype<Moments>(states + row * stride);
    const value = statisticOf(state, statistic);
    store<f64>(out + (row << 3), value);
    const isUndefined =
      (isOfSample(statistic) && state.count < 2) ||
      (statistic === Statistic.Skewness && (state.count < 3 || state.squaresX === 0)) ||
      (statistic === Statistic.Intercept && !isFinite(statisticOf(state, Statistic.Slope))) ||
      (statistic === Statistic.Determination && spreadOf(state, state.squaresX) === 0);
    if (isUndefined) putBit(validity, row, 0);
  }
}
