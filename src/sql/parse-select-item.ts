import type { Name, SelectItem, StarChange } from './ast.js';
import { isLabel, isName, wordSet } from './keywords.js';
import type { ParseContext } from './parse-context.js';
import * as unsupported from './unsupported.js';

/** These need `AS` to be an alias, lest `d + 1 DAY` pass for `d + 1`. */
const TIME_UNITS = wordSet(`
  YEAR YEARS QUARTER QUARTERS MONTH MONTHS WEEK WEEKS DAY DAYS HOUR HOURS MINUTE MINUTES SECOND SECONDS
  MILLISECOND MILLISECONDS MICROSECOND MICROSECONDS DECADE DECADES CENTURY CENTURIES MILLENNIUM MILLENNIA`);

function parseColumnName(parser: ParseContext): StarChange {
  const name = parser.name('a column name', (token) => isName(token) || token.kind === 'string');
  return parser.accept('.') ? { table: name, name: parser.name('a column name', isLabel) } : { name };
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

export function parseSelectItem(parser: ParseContext): SelectItem {
  const { at } = parser.token;
  const qualifiedStar = parser.peek(1).key === '.' && parser.peek(2).key === '*';
  if (qualifiedStar || parser.sees('*')) {
    const table = qualifiedStar ? parser.name('a table name') : undefined;
    parser.accept('.');
    parser.expect('*');
    const changes = parseStarChanges(parser);
    parser.refuse(unsupported.AFTER_STAR);
    return { kind: 'star', table, changes: changes.length > 0 ? changes : undefined, at };
  }
  const operand = parser.expression();
  const expression = parser.accept('.', '*') ? parser.call('unnest', [operand], at) : operand;
  const text = parser.textFrom(at);
  const isBare = isName(parser.token) && !TIME_UNITS.has(parser.token.key);
  return { kind: 'expression', expression, alias: isBare || parser.accept('AS') ? parser.label() : undefined, text };
}
