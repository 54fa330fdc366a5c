// The templates of `format` and `printf`. Each is parsed once for a run of rows that share it.

import { MAX_BUILT_BYTES } from '../../../bindings/generated.js';
import { castTo } from '../../../expr/coercion.js';
import { callExpr, type Expr } from '../../../expr/expr.js';
import type { Invocation } from '../../../expr/invocation.js';
import {
  BIGINT,
  DOUBLE,
  HUGEINT,
  isBoolean,
  isInteger,
  isNumeric,
  isUhugeint,
  type SqlType,
  VARCHAR,
  widthOf,
} from '../../../types/sql-type.js';
import { doc } from '../../entry.js';
import { refuse, runOnHost } from '../on-host.js';
import { always, type ScalarFunction, type ScalarOverload, scalar } from '../scalar-function.js';
import { type Formatted, formatField } from './format-field.js';

/** Writes a piece of the result from a row's arguments. */
type Piece = (values: readonly Formatted[]) => string;

/** A syntax cuts a template at its `marks`, and reads each into a piece. */
interface Syntax {
  readonly marks: RegExp;
  read(mark: string, positions: Positions, types: readonly SqlType[]): Piece;
}

const MAX_WIDTH = 2 ** 20;
/** No double has more digits after its point. */
const MAX_DOUBLE_PRECISION = 1100;

const BRACED =
  /^\{(\d*)(?::(?:([^{}])?([<>=^]))?([+ -])?([,_']|t.)?(#)?(0)?(\d+|\{\d*\})?(?:\.(\d+|\{\d*\}))?([a-z]?))?\}$/i;
const PERCENT = /^%(?:(\d+)\$)?([-+ #0,'_]*)(\d+|\*)?(?:\.(\d*|\*))?(hh|h|ll|l|j|z|t|L)?([a-zA-Z])$/;

/** Gives each field its argument. Either all fields say which, or none does. */
class Positions {
  private next = 0;
  private isNumbered = false;

  constructor(private readonly count: number) {}

  take(written?: number): number {
    if (written === undefined ? this.isNumbered : this.next > 0)
      refuse('only some fields have the number of an argument');
    this.isNumbered = written !== undefined;
    const position = written ?? this.next++;
    return position >= 0 && position < this.count ? position : refuse('the template needs more arguments');
  }
}

/** A width or a precision: none, one that is written out, or one from an argument. */
function readSize(
  text: string | undefined,
  positions: Positions,
): (values: readonly Formatted[]) => number | undefined {
  if (text === undefined) return () => undefined;
  const position = /^\d*$/.test(text) ? -1 : positions.take(text.length > 2 ? Number(text.slice(1, -1)) : undefined);
  const written = Number(text);
  return (values) => {
    const size = position < 0 ? written : typeof values[position] === 'bigint' ? Number(values[position]) : Number.NaN;
    return Math.abs(size) <= MAX_WIDTH ? size : refuse(`a width or a precision must be an integer up to ${MAX_WIDTH}`);
  };
}

function checkPrecision(value: Formatted, precision: number = 0): void {
  if (typeof value === 'number' && precision > MAX_DOUBLE_PRECISION)
    refuse(`a number can have at most ${MAX_DOUBLE_PRECISION} digits`);
}

function readBraced(mark: string, positions: Positions): Piece {
  if (mark === '{{' || mark === '}}') return () => mark[0];
  const [, index, fill, align, sign, separator, hash, zero, widthText, precisionText, notation = ''] =
    BRACED.exec(mark) ?? refuse(`"${mark}" is no field`);
  const position = positions.take(index ? Number(index) : undefined);
  const [widthFor, precisionFor] = [readSize(widthText, positions), readSize(precisionText, positions)];
  return (values) => {
    const [value, width = 0, precision] = [values[position], widthFor(values), precisionFor(values)];
    if (typeof value === 'string' && (sign || hash || zero || align === '=')) refuse(`"${mark}" needs a number`);
    if (precision !== undefined && (typeof value === 'bigint' || typeof value === 'boolean'))
      refuse('an integer has no precision');
    if (Math.min(width, precision ?? 0) < 0) refuse('a width or a precision is negative');
    checkPrecision(value, precision);
    return formatField(value, {
      fill: zero ? '0' : (fill ?? ' '),
      align: zero ? '=' : align,
      sign: sign === '-' ? '' : (sign ?? ''),
      isAlternate: !!hash,
      separator: separator?.at(-1),
      width,
      precision,
      notation,
    });
  };
}

function characterOf(code: bigint): string {
  return code >= 0n && code < 128n
    ? String.fromCharCode(Number(code))
    : refuse('%c takes the code of an ASCII character');
}

function readPercent(mark: string, positions: Positions, types: readonly SqlType[]): Piece {
  if (mark === '%%') return () => '%';
  const [, index, flags, widthText, precisionText, size, letter] =
    PERCENT.exec(mark) ?? refuse(`"${mark}" is no field`);
  // As in DuckDB, a point without digits separates the thousands.
  const hasPoints = precisionText === '';
  const [widthFor, precisionFor] = [
    readSize(widthText, positions),
    readSize(hasPoints ? undefined : precisionText, positions),
  ];
  const position = positions.take(index ? Number(index) - 1 : undefined);
  const bits = size === 'hh' ? 8 : size === 'h' ? 16 : widthOf(types[position]) > 8 ? 128 : 64;
  const wrap = /[di]/.test(letter) && !isUhugeint(types[position]) ? BigInt.asIntN : BigInt.asUintN;
  const notation = /[iu]/.test(letter) ? 'd' : letter;
  const sign = flags.includes('+') ? '+' : flags.includes(' ') ? ' ' : '';
  const separator = hasPoints ? '.' : /[,'_]/.exec(flags)?.[0];
  return (values) => {
    let value = values[position];
    const [width = 0, precision = -1] = [widthFor(values), precisionFor(values)];
    const isCharacter = letter === 'c' && typeof value === 'bigint';
    if (typeof value === 'bigint') value = isCharacter ? characterOf(value) : wrap(bits, value);
    checkPrecision(value, precision);
    const isLeft = flags.includes('-') || width < 0;
    const hasZeros = flags.includes('0') && !isLeft && typeof value !== 'string';
    return formatField(value, {
      fill: hasZeros ? '0' : ' ',
      align: isLeft ? '<' : hasZeros ? '=' : '>',
      sign,
      isAlternate: flags.includes('#') && value !== 0n,
      separator,
      width: Math.abs(width),
      precision: precision < 0 ? undefined : precision,
      notation: isCharacter ? 's' : notation,
    });
  };
}

const BRACES: Syntax = { marks: /(\{\{|\}\}|\{(?:[^{}]|\{\d*\}){0,99}\}|[{}])/, read: readBraced };
const PERCENTS: Syntax = { marks: /(%[^a-zA-Z%]{0,99}(?:hh|h|ll|l|j|z|t|L)?[a-zA-Z%]?)/, read: readPercent };

function formattable(arg: Expr): Expr {
  const { type } = arg;
  if (isUhugeint(type)) return arg;
  if (isInteger(type)) return castTo(arg, widthOf(type) > 8 ? HUGEINT : BIGINT);
  return isBoolean(type) ? arg : castTo(arg, isNumeric(type) ? DOUBLE : VARCHAR);
}

function formatting({ marks, read }: Syntax): ScalarOverload[] {
  const run = (call: Invocation): void => {
    const types = call.args.slice(1).map(({ type }) => type);
    const truths = [...types.keys()].filter((position) => isBoolean(types[position]));
    let parsed: string | undefined;
    let pieces: Piece[] = [];
    runOnHost(call, (template: string, ...values: Formatted[]) => {
      if (template !== parsed) {
        const positions = new Positions(types.length);
        pieces = template.split(marks).map((part, index) => (index % 2 ? read(part, positions, types) : () => part));
        parsed = template;
      }
      for (const position of truths) values[position] = !!values[position];
      let text = '';
      for (const piece of pieces) {
        text += piece(values);
        if (text.length > MAX_BUILT_BYTES) refuse('the result is too long');
      }
      return text;
    });
  };
  const result = (args: readonly Expr[], name: string): Expr => callExpr(name, VARCHAR, args.map(formattable));
  return [{ parameters: ['VARCHAR'], isVariadic: true, result, run, canFail: always }];
}

export const FORMATTING: readonly ScalarFunction[] = [
  scalar(
    'format',
    doc(
      'Fills the fields of a template, as {fmt} does: `{position:fill align sign separator # 0 width .precision notation}`, each part optional.',
      "format('{}: {:>8.2f} of {:,}', 'sum', pi(), 1234567)",
    ),
    formatting(BRACES),
  ),
  scalar(
    'printf',
    doc(
      'Fills the fields of a template, as C does. The flag `,` separates thousands.',
      "printf('%s: %05.2f of %,d', 'sum', pi(), 1234567)",
    ),
    formatting(PERCENTS),
  ),
];
