import { type ExprNode, greatest, idiv, least, sub } from '@uwdata/mosaic-sql';
import type { Extent, Range } from './range.js';

export interface Axis extends Extent {
  readonly name: string;
  readonly column: string;
  readonly ticks: readonly number[];
  /** The values are times, which come before and after each other. */
  readonly isTime?: boolean;
  format(value: number): string;
}

const formatNumber = (value: number): string => value.toLocaleString('en');
const twoDigits = (value: number): string => `${value}`.padStart(2, '0');
const monthAndDay = new Intl.DateTimeFormat('en', { month: 'short', day: 'numeric', timeZone: 'UTC' });

export const DELAY: Axis = {
  name: 'Delay',
  column: 'delay',
  min: -60,
  max: 199,
  bar: 5,
  step: 1,
  ticks: [-60, -30, 0, 30, 60, 90, 120, 150, 180],
  format: formatNumber,
};

export const TIME: Axis = {
  name: 'Time of day',
  column: 'minute_of_day',
  min: 0,
  max: 24 * 60 - 1,
  bar: 30,
  step: 15,
  ticks: [0, 4, 8, 12, 16, 20].map((hour) => 60 * hour),
  isTime: true,
  format: (minute) => `${twoDigits(Math.floor(minute / 60))}:${twoDigits(minute % 60)}`,
};

export const DISTANCE: Axis = {
  name: 'Distance',
  column: 'distance',
  min: 0,
  max: 2999,
  bar: 100,
  step: 25,
  ticks: [0, 500, 1000, 1500, 2000, 2500],
  format: formatNumber,
};

export const DAY: Axis = {
  name: 'Day',
  column: 'day_of_year',
  min: 1,
  max: 181,
  bar: 1,
  step: 1,
  ticks: [1, 32, 60, 91, 121, 152],
  isTime: true,
  format: (day) => monthAndDay.format(Date.UTC(2001, 0, day)),
};

export function barCount({ min, max, bar }: Axis): number {
  return (max + 1 - min) / bar;
}

/** The number of a row's bar. Rows beyond the axis get -1 or `barCount`, so that they can be counted too. */
export function barNumber({ column, min, max, bar }: Axis): ExprNode {
  const clamped = greatest(min - bar, least(max + 1, column));
  return sub(idiv(sub(clamped, min - bar), bar), 1);
}

export function isOnAxis(axis: Axis, bar: number): boolean {
  return bar >= 0 && bar < barCount(axis);
}

export function rangeOfBar({ min, bar }: Axis, number: number): Range {
  return [min + number * bar, min + (number + 1) * bar - 1];
}

export function rangeText({ format }: Axis, [low, high]: Range): string {
  return low === high ? format(low) : `${format(low)} to ${format(high)}`;
}
