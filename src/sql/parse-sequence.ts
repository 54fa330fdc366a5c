import type { SequenceOptions } from './ast.js';
import type { ParseContext } from './parse-context.js';

const MAX_BIGINT = 2n ** 63n - 1n;

function parseBigint(parser: ParseContext): bigint {
  const sign = !parser.accept('+') && parser.accept('-') ? -1n : 1n;
  const digits = parser.token.text.replaceAll('_', '');
  const value = parser.sees('number') && /^\d+$/.test(digits) ? sign * BigInt(digits) : undefined;
  if (value === undefined || BigInt.asIntN(64, value) !== value) throw parser.expected('a whole number of 64 bits');
  parser.next();
  return value;
}

/** What follows the name in `CREATE SEQUENCE`. */
export function parseSequenceOptions(parser: ParseContext): SequenceOptions {
  const { at } = parser.token;
  const given = new Map<string, bigint | undefined>();
  while (!parser.sees(';') && !parser.sees('end')) {
    const isOff = parser.accept('NO');
    const { key } = parser.token;
    const options = ['MINVALUE', 'MAXVALUE', 'CYCLE', ...(isOff ? [] : ['START', 'INCREMENT'])];
    if (!options.includes(key) || given.has(key)) throw parser.expected(`one each of ${options.join(', ')}`);
    parser.next();
    parser.accept(key === 'START' ? 'WITH' : 'BY');
    given.set(key, isOff ? undefined : key === 'CYCLE' ? 1n : parseBigint(parser));
  }
  const increment = given.get('INCREMENT') ?? 1n;
  const min = given.get('MINVALUE') ?? (increment > 0 ? 1n : -MAX_BIGINT - 1n);
  const max = given.get('MAXVALUE') ?? (increment > 0 ? MAX_BIGINT : -1n);
  const start = given.get('START') ?? (increment > 0 ? min : max);
  if (increment === 0n) throw parser.error('SYNTAX', 'INCREMENT cannot be 0.', at);
  if (min >= max) throw parser.error('SYNTAX', `MINVALUE ${min} must be less than MAXVALUE ${max}.`, at);
  if (start < min || start > max) throw parser.error('SYNTAX', `START ${start} must be from ${min} to ${max}.`, at);
  return { start, increment, min, max, cycles: given.get('CYCLE') !== undefined };
}
