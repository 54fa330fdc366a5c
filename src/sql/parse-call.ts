import type { Expression } from './ast.js';
import type { ParseContext } from './parse-context.js';
import * as unsupported from './unsupported.js';

export function parseCall(parser: ParseContext): Expression {
  if (parser.sees('POSITION')) throw parser.unsupported('POSITION');
  const { text, at } = parser.next();
  parser.expect('(');
  const distinct = parser.accept('DISTINCT');
  const quantified = distinct || parser.accept('ALL');
  const star = !quantified && parser.accept('*', ')');
  if (quantified && parser.sees(')')) throw parser.expected('an expression');
  const args = star ? [] : parseArguments(parser);
  parser.refuse(unsupported.AFTER_CALL);
  return { kind: 'call', name: text.toLowerCase(), args, distinct, star, at };
}

/** Begins after the opening parenthesis, and reads the closing one. */
export function parseArguments(parser: ParseContext): Expression[] {
  if (parser.accept(')')) return [];
  const args = parser.list(() => {
    parser.refuse(unsupported.ARGUMENT);
    const argument = parser.expression();
    parser.refuse(unsupported.AFTER_ARGUMENT);
    return argument;
  });
  if (!parser.accept(')')) throw parser.expected('"," or ")"');
  return args;
}
