import type { Expression, Name, SelectItem, StarChange } from './ast.js';
import { isName, wordSet } from './keywords.js';
import type { ParseContext } from './parse-context.js';
import { parseDottedNames } from './parse-name.js';
import { parseArrowLambda } from './parse-nested.js';

/** These words need `AS` to be an alias, or else `d + 1 DAY` would pass for `d + 1`. */
const TIME_UNITS = wordSet(`
  YEAR YEARS QUARTER QUARTERS MONTH MONTHS WEEK WEEKS DAY DAYS HOUR HOURS MINUTE MINUTES SECOND SECONDS
  MILLISECOND MILLISECONDS MICROSECOND MICROSECONDS DECADE DECADES CENTURY CENTURIES MILLENNIUM MILLENNIA`);

function parseColumnName(parser: ParseContext): StarChange {
  const name = parser.name('a column name', (token) => isName(token) || token.kind === 'string');
  const [column, table, schema] = parseDottedNames(parser, name).reverse();
  return table ? { table: { ...table, ...(schema && { schema: schema.text }) }, name: column } : { name };
}

function parseNewName(parser: ParseContext): Name {
  parser.expect('AS');
  return parser.label();
}

function parseStarChanges(parser: ParseContext): StarChange[] {
  const clause = (keyword: string, parseChange: () => StarChange): StarChange[] => {
    if (!parser.accept(keyword)) return [];
    return parser.sees('(') ? parser.parenthesizedList(parseChange) : [parseChange()];
  };
  return [
    ...clause('EXCLUDE', () => parseColumnName(parser)),
    ...clause('REPLACE', () => {
      const expression = parser.expression();
      const name = parseNewName(parser);
      return { name, alias: name, expression };
    }),
    ...clause('RENAME', () => ({ ...parseColumnName(parser), alias: parseNewName(parser) })),
  ];
}

/** `*`, `table.*`, `COLUMNS(...)`, `*COLUMNS(...)`, `UNPACK(...)` or `#n`, if one begins here. */
export function parseStar(parser: ParseContext): Expression | undefined {
  const { key, at } = parser.token;
  const isQualified = parser.peek(1).key === '.' && parser.peek(2).key === '*' && isName(parser.token);
  const isCall = (key === 'COLUMNS' || key === 'UNPACK') && parser.peek(1).key === '(';
  if (!isQualified && !isCall && key !== '*' && key !== '#') return undefined;
  // After an operator, a star is more likely a slip.
  if (key === '*' && !/^[\w,()[]/.test(parser.peek(-1).key)) return undefined;
  parser.starCount++;
  const first = parser.next();
  if (key === '#') return { kind: 'positional', number: parser.wholeNumber(), at };
  if (isCall) {
    const [operand] = parser.parenthesizedList(() => parseArrowLambda(parser) ?? parser.expression());
    return key === 'UNPACK' ? { kind: 'unpack', operand, at } : { kind: 'star', columns: operand, at };
  }
  if (isQualified) parser.expect('.', '*');
  else if (parser.sees('COLUMNS', '(')) return { kind: 'unpack', operand: parseStar(parser) as Expression, at };
  const changes = parseStarChanges(parser);
  return {
    kind: 'star',
    table: isQualified ? { text: first.text, at } : undefined,
    changes: changes.length > 0 ? changes : undefined,
    at,
  };
}

/** The `name:` before an item or a table. */
export function parsePrefixAlias(parser: ParseContext): Name | undefined {
  if (parser.peek(1).key !== ':') return undefined;
  const name = parser.label();
  parser.next();
  return name;
}

/** An expression, and its alias if it has one. */
export function parseExpressionItem(parser: ParseContext): SelectItem & { kind: 'expression' } {
  const prefix = parsePrefixAlias(parser);
  const { at } = parser.token;
  const operand = parser.expression();
  const expression = parser.accept('.', '*') ? parser.call('unnest', [operand], at) : operand;
  const text = parser.textFrom(at);
  const isBare = isName(parser.token) && !TIME_UNITS.has(parser.token.key);
  return {
    kind: 'expression',
    expression,
    alias: prefix ?? (isBare || parser.accept('AS') ? parser.label() : undefined),
    text,
  };
}

export function parseSelectItem(parser: ParseContext): SelectItem {
  const item = parseExpressionItem(parser);
  const { expression, alias } = item;
  if (expression.kind !== 'star' || expression.columns || alias) return item;
  parser.starCount--;
  return expression;
}
