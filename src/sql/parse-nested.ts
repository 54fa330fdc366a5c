// The syntax of nested values. Most of it stands for calls.

import type { Expression, Name } from './ast.js';
import { isLabel, isName } from './keywords.js';
import type { ParseContext } from './parse-context.js';
import { parseBracketed } from './parse-file.js';

/** `[a, b]`, or the comprehension `[result FOR x IN list IF condition]`. */
export function parseList(parser: ParseContext): Expression {
  const { at } = parser.token;
  parser.accept('ARRAY');
  parser.expect('[');
  if (parser.accept(']')) return parser.call('list_value', [], at);
  const first = parser.expression();
  if (parser.accept('FOR')) return parseComprehension(parser, first, at);
  if (!parser.sees(']')) parser.expect(',');
  return parser.call('list_value', [first, ...parseBracketed(parser, ']', () => parser.expression())], at);
}

function parseComprehension(parser: ParseContext, result: Expression, at: number): Expression {
  const parameters = parseParameters(parser);
  parser.expect('IN');
  const list = parser.expression();
  const when = parser.accept('IF') ? parser.expression() : undefined;
  parser.expect(']');
  parser.deepen(8);
  const apply = (name: string, operand: Expression, body: Expression): Expression =>
    parser.call(name, [operand, { kind: 'lambda', parameters, body, at }], at);
  if (!when) return apply('list_apply', list, result);
  if (parameters.length === 1) return apply('list_apply', apply('list_filter', list, when), result);
  // A filter would change the positions, so each element becomes a list of its result, or NULL.
  const branches = [{ when, result: parser.call('list_value', [result], at) }];
  return parser.call('flatten', [apply('list_apply', list, { kind: 'case', branches, at })], at);
}

/** Parses `{name: value}`. */
export function parseStruct(parser: ParseContext): Expression {
  const { at } = parser.next();
  const fields = parseBracketed(parser, '}', (): Expression => {
    const name = parser.name('the name of a field', (token) => isLabel(token) || token.kind === 'string');
    parser.expect(':');
    return { kind: 'named', name, operand: parser.expression(), at: name.at };
  });
  return parser.call('struct_pack', fields, at);
}

/** Parses `MAP {key: value}`. */
export function parseMap(parser: ParseContext): Expression {
  const { at } = parser.next();
  parser.expect('{');
  const entries = parseBracketed(parser, '}', () => {
    const key = parser.expression();
    parser.expect(':');
    return [key, parser.expression()];
  });
  parser.deepen();
  const lists = [0, 1].map((side) =>
    parser.call(
      'list_value',
      entries.map((entry) => entry[side]),
      at,
    ),
  );
  return parser.call('map', lists, at);
}

/** `operand[index]` or `operand[first:last:step]`, from the bracket on. */
export function parseSubscript(parser: ParseContext, operand: Expression): Expression {
  const { at } = parser.next();
  const optional = (): Expression | undefined =>
    [':', '::', ']'].some((key) => parser.sees(key)) ? undefined : parser.expression();
  const first = parser.sees(']') ? parser.expression() : optional();
  if (first && parser.accept(']')) return parser.call('array_extract', [operand, first], operand.at);
  let last: Expression | undefined;
  // DuckDB writes `-` for a missing end before a step, since `::` is a cast.
  if (!parser.accept('::') && !parser.accept(':', '-', ':')) {
    parser.expect(':');
    last = optional();
    parser.accept(':');
  }
  const step = optional();
  parser.expect(']');
  parser.deepen(2);
  const number = (text: string): Expression => ({ kind: 'number', text, at });
  const end = (forward: string, backward: string): Expression => {
    if (!step) return number(forward);
    const isBackward: Expression = { kind: 'compare', operator: '<', left: step, right: number('0'), at };
    return parser.call('if', [isBackward, number(backward), number(forward)], at);
  };
  const args = [operand, first ?? end('1', '-1'), last ?? end('-1', '1')];
  return parser.call('array_slice', step ? [...args, step] : args, operand.at);
}

function parseParameters(parser: ParseContext): Name[] {
  return parser.list(() => parser.name('the name of a parameter'));
}

/** Parses `lambda x, i: body`. */
export function parseLambda(parser: ParseContext): Expression {
  const { at } = parser.next();
  const parameters = parseParameters(parser);
  parser.expect(':');
  return { kind: 'lambda', parameters, body: parser.expression(), at };
}

/** The older form of a lambda, `x -> body` or `(x, i) -> body`, if one begins here. */
export function parseArrowLambda(parser: ParseContext): Expression | undefined {
  const { key, at } = parser.token;
  let ahead = 1;
  if (key === '(') while (isName(parser.peek(ahead)) || parser.peek(ahead).key === ',') ahead++;
  const isClosed = key === '(' ? parser.peek(ahead++).key === ')' : isName(parser.token);
  if (!isClosed || parser.peek(ahead).key !== '->') return undefined;
  const parameters = key === '(' ? parser.columnNames() : parseParameters(parser);
  parser.expect('->');
  return { kind: 'lambda', parameters, body: parser.expression(), hasArrow: true, at };
}
