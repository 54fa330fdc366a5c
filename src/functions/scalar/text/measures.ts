// Amounts in a form for people: sizes in bytes, and bars.

import { VARCHAR } from '../../../types/sql-type.js';
import { doc } from '../../entry.js';
import { UBIGINT } from '../nested/compose.js';
import { failingOnHost, onHost, refuse } from '../on-host.js';
import { type ScalarFunction, type ScalarOverload, scalar } from '../scalar-function.js';

const PREFIXES = ['kilo', 'mega', 'giga', 'tera'];
const SIZE = /^\s*([\d.e+-]+)\s*(\S+)/i;
const EIGHTHS = ['', '▏', '▎', '▍', '▌', '▋', '▊', '▉'];
const MAX_BAR_WIDTH = 1000;

/** The one digit after the point is cut, and not rounded. */
function inUnits(step: bigint, units: string): ScalarOverload[] {
  const names = units.split(' ');
  const format = (bytes: bigint): string => {
    let size = bytes < 0n ? -bytes : bytes;
    if (size < step) return `${bytes} ${size === 1n ? 'byte' : 'bytes'}`;
    let unit = 0;
    for (; unit < names.length - 1 && size >= step * step; unit++) size /= step;
    return `${bytes < 0n ? '-' : ''}${size / step}.${((size % step) * 10n) / step} ${names[unit]}`;
  };
  return [onHost(['BIGINT'], VARCHAR, format)];
}

function bytesOfUnit(unit: string): number {
  if (/^b(ytes?)?$/.test(unit)) return 1;
  for (const [index, prefix] of PREFIXES.entries()) {
    if (unit === `${prefix[0]}ib`) return 1024 ** (index + 1);
    if ([prefix[0], `${prefix[0]}b`, `${prefix}byte`, `${prefix}bytes`].includes(unit)) return 1000 ** (index + 1);
  }
  return refuse('the unit must be B, KB, MB, GB, TB, KiB, MiB, GiB or TiB');
}

function parseSize(text: string): bigint {
  const [, number, unit] = SIZE.exec(text) ?? refuse('it is not a number and a unit');
  const bytes = Number(number) * bytesOfUnit(unit.toLowerCase());
  return bytes >= 0 && bytes < 2 ** 64 ? BigInt(Math.trunc(bytes)) : refuse('the number is no size');
}

function bar(value: number, least: number, greatest: number, width: number = 80): string {
  if (!(width >= 1 && width <= MAX_BAR_WIDTH)) refuse(`the width must be from 1 to ${MAX_BAR_WIDTH}`);
  const isEmpty = !(value > least) || Number.isNaN(greatest);
  const length = isEmpty ? 0 : value >= greatest ? width : (width * (value - least)) / (greatest - least);
  if (!Number.isFinite(length)) refuse('the bar has no finite length');
  const eighths = Math.trunc(length * 8);
  return ('█'.repeat(eighths >> 3) + EIGHTHS[eighths % 8]).padEnd(width);
}

export const MEASURES: readonly ScalarFunction[] = [
  scalar(
    'format_bytes formatreadablesize pg_size_pretty',
    doc('A number of bytes in units of 1,024.', 'format_bytes(1500000)'),
    inUnits(1024n, 'KiB MiB GiB TiB PiB'),
  ),
  scalar(
    'formatreadabledecimalsize',
    doc('A number of bytes in units of 1,000.', 'formatreadabledecimalsize(1500000)'),
    inUnits(1000n, 'kB MB GB TB PB'),
  ),
  scalar('parse_formatted_bytes', doc('The bytes of a size with a unit.', "parse_formatted_bytes('1.5 KiB')"), [
    failingOnHost(['VARCHAR'], UBIGINT, parseSize),
  ]),
  scalar(
    'bar',
    doc('A bar for a value between a least and a greatest, 80 characters wide or as given.', 'bar(9, 0, 10, 5)'),
    [
      failingOnHost(['DOUBLE', 'DOUBLE', 'DOUBLE'], VARCHAR, bar),
      failingOnHost(['DOUBLE', 'DOUBLE', 'DOUBLE', 'DOUBLE'], VARCHAR, bar),
    ],
  ),
];
