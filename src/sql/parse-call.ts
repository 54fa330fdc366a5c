import type { AggregateClauses, Expression, Ordering } from './ast.js';
import { isName } from './keywords.js';
import type { ParseContext } from './parse-context.js';
import { parseArrowLambda } from './parse-nested.js';
import { parseDirection, parseNullTreatment, parseOrdering } from './parse-window.js';
import * as unsupported from './unsupported.js';

/** In the arguments of these functions, `x -> ...` is a lambda. Elsewhere the arrow is an operator of JSON. */
const TAKES_ARROW = /^((LIST|ARRAY)_)?(TRANSFORM|APPLY|FILTER|REDUCE)$/;

/** The `receiver` of a method call is its first argument. */
export function parseCall(parser: ParseContext, receiver?: Expression, schema?: string): Expression {
  const { key, text, at } = parser.next();
  parser.expect('(');
  if (key === 'EXTRACT' && !receiver) return parser.call('date_part', parseExtractArguments(parser), at);
  if (key === 'SUBSTRING' && !receiver) return parser.call('substring', parseSubstringArguments(parser), at);
  const distinct = parser.accept('DISTINCT');
  const quantified = distinct || parser.accept('ALL');
  const star = !quantified && parser.accept('*', ')');
  if (quantified && parser.sees(')')) throw parser.expected('an expression');
  const arrowAt = TAKES_ARROW.test(key) ? Number(!receiver) : -1;
  const args = [...(receiver ? [receiver] : []), ...(star ? [] : parseArgumentList(parser, arrowAt))];
  const orderBy = !star && parser.accept('ORDER') ? parseOrderings(parser, args) : undefined;
  const ignoresNulls = star ? undefined : parseNullTreatment(parser);
  if (!star) closeArguments(parser);
  const clauses = parseAggregateClauses(parser, orderBy);
  parser.refuse(unsupported.AFTER_CALL);
  const qualifier = receiver ? { isMethod: true } : { schema };
  return { ...parser.call(text.toLowerCase(), args, at), distinct, star, ignoresNulls, ...qualifier, ...clauses };
}

/** `ALL` stands for the call's arguments. */
function parseOrderings(parser: ParseContext, args?: readonly Expression[]): Ordering[] {
  parser.expect('BY');
  if (args && parser.accept('ALL')) {
    const direction = parseDirection(parser);
    return args.map((expression) => ({ expression, ...direction }));
  }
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

function parseArgument(parser: ParseContext): Expression {
  if (![':=', '=>'].includes(parser.peek(1).key)) return parser.expression();
  const name = parser.label();
  parser.next();
  return { kind: 'named', name, operand: parser.expression(), at: name.at };
}

/** The argument at `arrowAt` may be a lambda with an arrow. */
function parseArgumentList(parser: ParseContext, arrowAt: number = -1): Expression[] {
  if (parser.sees(')') || parser.sees('ORDER')) return [];
  let position = 0;
  return parser.list(() => {
    const argument = (position++ === arrowAt && parseArrowLambda(parser)) || parseArgument(parser);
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
