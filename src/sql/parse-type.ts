import { enumOf } from '../types/enum-labels.js';
import { MorselError } from '../types/errors.js';
import { didYouMean } from '../types/nearest-match.js';
import { arrayOf, checkNestingDepth, listOf, mapOf, structOf, tupleOf } from '../types/nested-type.js';
import {
  BIT,
  DOUBLE,
  decimal,
  FLOAT,
  isDecimal,
  isRescaledTimestamp,
  isTimestamp,
  MAX_DECIMAL_PRECISION,
  NULL_TYPE,
  type SimpleTypeName,
  type SqlType,
  sameType,
  TIME,
  TIMESTAMP,
  TIMESTAMPTZ,
  TIMETZ,
  typeText,
  VARCHAR,
} from '../types/sql-type.js';
import type { TypeName } from '../types/type-table.js';
import { TYPES } from '../types/type-table.js';
import type { DeclaredType, Name } from './ast.js';
import { isFunctionOrTypeName } from './keywords.js';
import { parseDottedNames, qualify } from './parse-name.js';
import type { TokenCursor } from './token-cursor.js';
import * as unsupported from './unsupported.js';

const SPELLED = new Map<string, SqlType>(
  (Object.keys(TYPES) as TypeName[]).flatMap((name) => {
    const type = name === 'DECIMAL' ? decimal(18, 3) : { name: name as SimpleTypeName };
    return (TYPES[name].spellings.match(/\w+/g) ?? []).map((spelling) => [spelling, type] as const);
  }),
);

const TIMESTAMPS_BY_DIGITS = ['TIMESTAMP_S', 'TIMESTAMP_MS', 'TIMESTAMP', 'TIMESTAMP_NS'] as const;
/** DuckDB accepts 10 digits, and reads that as 9. */
const MAX_FRACTION_DIGITS = 10;

/** What can stand between the first word of a type and the string of a literal. */
const LITERAL_SHAPES = [
  'string',
  '( number ) string',
  '( number , number ) string',
  'PRECISION string',
  'VARYING string',
  'WITH TIME ZONE',
  'WITHOUT TIME ZONE',
].map((shape) => shape.split(' '));

export function seesTypedLiteral(cursor: TokenCursor): boolean {
  return LITERAL_SHAPES.some((keys) => keys.every((key, i) => cursor.peek(i + 1).key === key));
}

export function isBuiltInType(name: string): boolean {
  return (
    SPELLED.has(name.toUpperCase()) ||
    /^(ENUM|LIST|ARRAY|STRUCT|TUPLE|MAP)$/i.test(name) ||
    unsupported.TYPE.has(name.toUpperCase())
  );
}

export function unknownTypeMessage(name: string, others: readonly string[] = []): string {
  return `Unknown type "${name}".${didYouMean(name, [...SPELLED.keys(), ...others])}`;
}

export function declaredTypeText(type: DeclaredType): string {
  return 'shape' in type ? type.text : typeText(type);
}

export function parseType(cursor: TokenCursor): DeclaredType {
  const { at } = cursor.token;
  const names: Name[] = [];
  const shape = parseShape(cursor, 0, names);
  return names.length > 0 ? { shape, names, text: cursor.textFrom(at) } : shape;
}

/** A name that is not built in is added to `names`, and gives the NULL type. */
function parseShape(cursor: TokenCursor, depth: number, names: Name[]): SqlType {
  const { at } = cursor.token;
  try {
    checkNestingDepth(depth);
    let type = parseComposite(cursor, depth + 1, names) ?? parsePlain(cursor, names);
    for (;;) {
      const hasWord = cursor.accept('ARRAY');
      const hasBrackets = cursor.accept('[');
      if (!hasWord && !hasBrackets) return type;
      type = hasBrackets && !cursor.sees(']') ? arrayOf(type, cursor.wholeNumber()) : listOf(type);
      if (hasBrackets) cursor.expect(']');
    }
  } catch (error) {
    throw error instanceof MorselError && error.line === undefined
      ? cursor.error(error.code, error.message, at)
      : error;
  }
}

/** An ENUM, a STRUCT, a TUPLE or a MAP, if one begins here. */
function parseComposite(cursor: TokenCursor, depth: number, names: Name[]): SqlType | undefined {
  const parsePart = (): SqlType => parseShape(cursor, depth, names);
  // A STRUCT or TUPLE with no parts is written without brackets.
  const parseParts = <Part>(parse: () => Part): Part[] => (cursor.sees('(') ? cursor.parenthesizedList(parse) : []);
  if (cursor.accept('STRUCT') || cursor.accept('ROW'))
    return structOf(parseParts(() => ({ name: cursor.label().text, type: parsePart() })));
  if (cursor.accept('ENUM')) return enumOf(cursor.parenthesizedList(() => cursor.string()));
  if (cursor.accept('TUPLE')) return tupleOf(parseParts(parsePart));
  if (!cursor.accept('MAP')) return undefined;
  const [key, value, ...others] = cursor.parenthesizedList(parsePart);
  if (!value || others.length > 0)
    throw new MorselError('BINDER', 'A MAP takes two types, as in MAP(VARCHAR, INTEGER).');
  return mapOf(key, value);
}

function parsePlain(cursor: TokenCursor, names: Name[]): SqlType {
  cursor.refuse(unsupported.TYPE);
  cursor.accept('NATIONAL');
  const given = qualify(cursor, parseDottedNames(cursor, cursor.name('a type', isFunctionOrTypeName)));
  const { text, at } = given;
  const name = text.toUpperCase();
  let type = SPELLED.get(name);
  if (!type && unsupported.TYPE.has(name)) throw cursor.unsupported(`the type ${name}`, at);
  if (!type) {
    if (cursor.sees('(')) throw cursor.error('BINDER', unknownTypeMessage(text), at);
    names.push(given);
    return NULL_TYPE;
  }
  if (sameType(type, DOUBLE)) cursor.accept('PRECISION');
  if (name === 'FLOAT' && cursor.accept('(')) type = parseFloatBits(cursor);
  if (isTimestamp(type) && cursor.accept('(')) {
    const digits = cursor.wholeNumber();
    cursor.expect(')');
    const hasZone = sameType(type, TIMESTAMPTZ) || cursor.sees('WITH', 'TIME');
    if (hasZone && digits !== 6) throw cursor.unsupported('TIMESTAMPTZ with a precision other than 6', at);
    if (digits > MAX_FRACTION_DIGITS)
      throw cursor.error('BINDER', 'The precision of a TIMESTAMP must be from 0 to 9.', at);
    if (!hasZone) type = { name: TIMESTAMPS_BY_DIGITS[Math.min(Math.ceil(digits / 3), 3)] };
  }
  if (sameType(type, TIMESTAMP) && cursor.accept('WITH', 'TIME', 'ZONE')) type = TIMESTAMPTZ;
  if (sameType(type, TIME) && cursor.accept('WITH', 'TIME', 'ZONE')) type = TIMETZ;
  if (sameType(type, TIMESTAMP) || isRescaledTimestamp(type) || sameType(type, TIME))
    cursor.accept('WITHOUT', 'TIME', 'ZONE');
  if (sameType(type, VARCHAR) || sameType(type, BIT)) skipLength(cursor);
  if (isDecimal(type) && !cursor.accept('(', ')') && cursor.accept('(')) type = parseDecimalDigits(cursor);
  return type;
}

/** As in DuckDB, a length puts no limit on a text or a BIT. */
function skipLength(cursor: TokenCursor): void {
  cursor.accept('VARYING');
  if (!cursor.accept('(')) return;
  cursor.wholeNumber();
  cursor.expect(')');
}

/** The number counts the bits of the significand. */
function parseFloatBits(cursor: TokenCursor): SqlType {
  const { at } = cursor.token;
  const bits = cursor.wholeNumber();
  cursor.expect(')');
  if (bits < 1 || bits > 53) throw cursor.error('BINDER', 'The precision of a FLOAT must be from 1 to 53 bits.', at);
  return bits > 24 ? DOUBLE : FLOAT;
}

function parseDecimalDigits(cursor: TokenCursor): SqlType {
  const { at } = cursor.token;
  const precision = cursor.wholeNumber();
  const scale = cursor.accept(',') ? cursor.wholeNumber() : 0;
  cursor.expect(')');
  if (precision < 1 || precision > MAX_DECIMAL_PRECISION) {
    throw cursor.error('BINDER', `The precision of a DECIMAL must be from 1 to ${MAX_DECIMAL_PRECISION}.`, at);
  }
  if (scale > precision) throw cursor.error('BINDER', 'The scale of a DECIMAL cannot exceed its precision.', at);
  return decimal(precision, scale);
}
