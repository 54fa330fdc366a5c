// The calls that have keywords between their arguments.

import type { Expression } from './ast.js';
import type { ParseContext } from './parse-context.js';

const TRIMS: Readonly<Record<string, string>> = { BOTH: 'trim', LEADING: 'ltrim', TRAILING: 'rtrim' };

/** `TRIM([BOTH | LEADING | TRAILING] [characters] FROM text)`, or with plain arguments. */
export function parseTrim(parser: ParseContext): Expression {
  const { at } = parser.next();
  parser.expect('(');
  const name = parser.token.key in TRIMS ? TRIMS[parser.next().key] : 'trim';
  const args = parser.sees('FROM') ? [] : parser.list(() => parser.expression());
  if (parser.accept('FROM')) args.unshift(parser.expression());
  parser.expect(')');
  return parser.call(name, args, at);
}

/** `POSITION(piece IN text)`. `parsePiece` must stop before `IN`. */
export function parsePosition(parser: ParseContext, parsePiece: () => Expression): Expression {
  const { at } = parser.next();
  parser.expect('(');
  const piece = parsePiece();
  parser.expect('IN');
  const text = parser.expression();
  parser.expect(')');
  return parser.call('position', [text, piece], at);
}

/** `OVERLAY(text PLACING other FROM position [FOR length])`, or with plain arguments. */
export function parseOverlay(parser: ParseContext): Expression {
  const { at } = parser.next();
  parser.expect('(');
  const args = parser.list(() => parser.expression());
  if (args.length === 1 && parser.accept('PLACING')) {
    args.push(parser.expression());
    parser.expect('FROM');
    args.push(parser.expression());
    if (parser.accept('FOR')) args.push(parser.expression());
  }
  parser.expect(')');
  return parser.call('overlay', args, at);
}
