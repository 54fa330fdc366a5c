import type { AggregateClauses, Expression, Ordering } from './ast.js';
import { isName } from './keywords.js';
import type { ParseContext } from './parse-context.js';
import { parseNullTreatment, parseOrdering } from './parse-window.js';
import * as unsupported from './unsupported.js';

export function parseCall(parser: ParseContext): Expression {
  const { key, text, at } = parser.next();
  parser.expect('(');
  if (key === 'EXTRACT') return parser.call('date_part', parseExtractArguments(parser), at);
  if (key === 'SUBSTRING') return parser.call('substring', parseSubstringArguments(parser), at);
  const distinct = parser.accept('DISTINCT');
  const quantified = distinct || parser.accept('ALL');
  const star = !quantified && parser.accept('*', ')');
  if (quantified && parser.sees(')')) throw parser.expected('an expression');
  const args = star ? [] : parseArgumentList(parser);
  const orderBy = !star && parser.accept('ORDER') ? parseOrderings(parser) : undefined;
  const ignoresNulls = star ? undefined : parseNullTreatment(parser);
  if (!star) closeArguments(parser);
  const clauses = parseAggregateClauses(parser, orderBy);
  parser.refuse(unsupported.AFTER_CALL);
  return { ...parser.call(text.toLowerCase(), args, at), distinct, star, ignoresNulls, ...clauses };
}

function parseOrderings(parser: ParseContext): Ordering[] {
  parser.expect('BY');
  return parser.list(() => parseOrdering(parser));
}

function parseAggregateClauses(parser: ParseContext, orderBy: Ordering[] | undefined): AggregateClauses {
  const clauses: AggregateClauses = { orderBy };
  if (!orderBy && parser.accept('WITHIN', 'GROUP')) {
    parser.expect('(');
    parser.expect('ORDER');
    clauses.orderBy = parseOrderings(parser);
    clauses.withinGroup = true;
    parser.expect(')');
  }
  if (parser.accept('FILTER', '(')) {
    parser.accept('WHERE');
    clauses.filter = parser.expression();
    parser.expect(')');
  }
  return clauses;
}

/** Begins after the opening parenthesis, and reads the closing one. */
export function parseArguments(parser: ParseContext): Expression[] {
  const args = parseArgumentList(parser);
  closeArguments(parser);
  return args;
}

function parseArgumentList(parser: ParseContext): Expression[] {
  if (parser.sees(')') || parser.sees('ORDER')) return [];
  return parser.list(() => {
    parser.refuse(unsupported.ARGUMENT);
    const argument = parser.expression();
    parser.refuse(unsupported.AFTER_ARGUMENT);
    return argument;
  });
}

function closeArguments(parser: ParseContext): void {
  if (!parser.accept(')')) throw parser.expected('"," or ")"');
}

function parseExtractArguments(parser: ParseContext): Expression[] {
  const { text, at } = parser.name('a date part', (token) => isName(token) || token.kind === 'string');
  parser.expect('FROM');
  const moment = parser.expression();
  parser.expect(')');
  return [{ kind: 'string', value: text, at }, moment];
}

function parseSubstringArguments(parser: ParseContext): Expression[] {
  const text = parser.expression();
  if (parser.accept(',')) return [text, ...parseArguments(parser)];
  const args = [text];
  if (parser.accept('FROM')) args.push(parser.expression());
  else if (parser.sees('FOR')) args.push({ kind: 'number', text: '1', at: parser.token.at });
  if (parser.accept('FOR')) args.push(parser.expression());
  parser.expect(')');
  return args;
}
