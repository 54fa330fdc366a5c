/** Whole numbers, with both ends included. */
export type Range = readonly [low: number, high: number];

/** The part of a column of whole numbers that a chart shows. It holds whole bars, and a bar holds whole steps. */
export interface Extent {
  readonly min: number;
  readonly max: number;
  /** How many values a bar stands for. */
  readonly bar: number;
  /** A range starts on the first value of a step, and ends on the last value of one. */
  readonly step: number;
}

function clamp(value: number, least: number, most: number): number {
  return Math.max(least, Math.min(value, most));
}

/** Each value is drawn around its tick, so a range reaches half a unit beyond its ends. */
export function edgesOf([low, high]: Range): [number, number] {
  return [low - 0.5, high + 0.5];
}

/** The range whose ends are nearest to two places on the axis. It is never empty. */
export function rangeBetween({ min, max, step }: Extent, one: number, other: number): Range {
  const nearestStart = (place: number): number => min + Math.round((place - min) / step) * step;
  const low = clamp(nearestStart(Math.min(one, other)), min, max + 1 - step);
  return [low, clamp(nearestStart(Math.max(one, other) + 1) - 1, low + step - 1, max)];
}

export function barAt({ min, max, bar }: Extent, place: number): Range {
  const low = min + Math.floor((clamp(Math.round(place), min, max) - min) / bar) * bar;
  return [low, low + bar - 1];
}

/** The range keeps its length, and stops at the ends of the axis. */
export function moved({ min, max, step }: Extent, [low, high]: Range, distance: number): Range {
  const shift = clamp(Math.round(distance / step) * step, min - low, max - high);
  return [low + shift, high + shift];
}

/** Moves the upper end alone. */
export function resized(extent: Extent, [low, high]: Range, distance: number): Range {
  return rangeBetween(extent, low, Math.max(low, high + distance));
}
