// One value of `format` or `printf` as text.

import { formatDouble } from '../../../types/value-text.js';
import { refuse } from '../on-host.js';
import { exponentDigits, fixedDigits, generalDigits, hexDigits } from './float-digits.js';

/** A bigint is an integer, and a number a double. */
export type Formatted = string | bigint | number | boolean;

export interface Style {
  readonly fill: string;
  /** One of `<`, `^` and `>`, or `=` for the filling between a sign and its digits. By default only text is on the left. */
  readonly align?: string;
  /** What a number that is not negative begins with. */
  readonly sign: string;
  /** A base shows its prefix, and a double its point. */
  readonly isAlternate: boolean;
  /** What stands between groups of three digits. */
  readonly separator?: string;
  readonly width: number;
  readonly precision?: number;
  /** The letter of a notation, or empty for the value's own. */
  readonly notation: string;
}

const RADIXES: Partial<Record<string, number>> = { '': 10, d: 10, n: 10, x: 16, b: 2, o: 8 };

function refuseNotation({ notation }: Style, kind: string): never {
  return refuse(`"${notation}" is no format for ${kind}`);
}

function padded(prefix: string, body: string, { fill, width }: Style, align: string): string {
  const missing = width > 0 ? width - prefix.length - [...body].length : 0;
  if (missing <= 0) return prefix + body;
  if (align === '=') return prefix + fill.repeat(missing) + body;
  const before = align === '>' ? missing : align === '^' ? missing >> 1 : 0;
  return fill.repeat(before) + prefix + body + fill.repeat(missing - before);
}

/** Where points separate the groups, a comma begins the fraction. */
function grouped(digits: string, separator: string | undefined): string {
  if (!separator) return digits;
  const [, whole, rest] = /^(\d*)(.*)/.exec(digits) as RegExpExecArray;
  return whole.replace(/\B(?=(\d{3})+$)/g, () => separator) + (separator === '.' ? rest.replace('.', ',') : rest);
}

function inCase(text: string, { notation }: Style): string {
  return /[A-Z]/.test(notation) ? text.toUpperCase() : text;
}

function formatInteger(value: bigint, style: Style): string {
  const { notation, isAlternate, precision = 0 } = style;
  const letter = /[XB]/.test(notation) ? notation.toLowerCase() : notation;
  const radix = RADIXES[letter] ?? refuseNotation(style, 'an integer');
  const digits = (value < 0n ? -value : value).toString(radix).padStart(precision, '0');
  const base = !isAlternate || radix === 10 ? '' : radix !== 8 ? `0${notation}` : digits[0] === '0' ? '' : '0';
  const body = radix === 10 ? grouped(digits, style.separator) : inCase(digits, style);
  return padded((value < 0n ? '-' : style.sign) + base, body, style, style.align ?? '>');
}

function withoutZeros(digits: string): string {
  return digits.includes('.') ? digits.replace(/\.?0*(e.*)?$/, '$1') : digits;
}

function digitsOf(size: number, style: Style): string {
  const { precision, isAlternate } = style;
  switch (style.notation.toLowerCase()) {
    case 'f':
      return fixedDigits(size, precision ?? 6);
    case 'e':
      return exponentDigits(size, precision ?? 6);
    case 'a':
      return hexDigits(size, precision);
    case 'g':
    case 'n': {
      const digits = generalDigits(size, Math.max(precision ?? 6, 1));
      return isAlternate ? digits : withoutZeros(digits);
    }
    case '': {
      if (!precision) return formatDouble(size);
      const digits = generalDigits(size, precision);
      // As in DuckDB, only a plain fraction loses its last zeros.
      return size > 0 && digits[0] === '0' ? withoutZeros(digits) : /[.e]/.test(digits) ? digits : `${digits}.0`;
    }
    default:
      return refuseNotation(style, 'a number with a fraction');
  }
}

function formatReal(value: number, style: Style): string {
  const hasDigits = Number.isFinite(value);
  let digits = digitsOf(hasDigits ? Math.abs(value) : 0, style);
  if (!hasDigits) digits = Number.isNaN(value) ? 'nan' : 'inf';
  else if (style.isAlternate && !digits.includes('.')) digits = digits.replace(/(?=[ep]|$)/, '.');
  const sign = value < 0 || Object.is(value, -0) ? '-' : style.sign;
  return padded(sign, inCase(grouped(digits, style.separator), style), style, style.align ?? '>');
}

export function formatField(value: Formatted, style: Style): string {
  if (typeof value === 'number') return formatReal(value, style);
  const isTextual = style.notation === '' || style.notation === 's';
  if (typeof value === 'bigint' || (typeof value === 'boolean' && !isTextual))
    return formatInteger(BigInt(value), style);
  if (!isTextual) refuseNotation(style, 'a text');
  const text = style.precision === undefined ? String(value) : [...String(value)].slice(0, style.precision).join('');
  return padded('', text, style, style.align ?? '<');
}
