import type { Expression } from './ast.js';
import { wordSet } from './keywords.js';
import type { ParseContext } from './parse-context.js';

const UNITS = wordSet(`
  MILLENNIUM MILLENNIA CENTURY CENTURIES DECADE DECADES YEAR YEARS QUARTER QUARTERS MONTH MONTHS WEEK WEEKS DAY DAYS
  HOUR HOURS MINUTE MINUTES SECOND SECONDS MILLISECOND MILLISECONDS MICROSECOND MICROSECONDS`);

/** The word alone is a column's name. */
export function seesInterval(parser: ParseContext): boolean {
  return parser.sees('INTERVAL') && ['string', 'number', 'parameter', '('].includes(parser.peek(1).key);
}

export function parseInterval(parser: ParseContext, parseAmount: (parser: ParseContext) => Expression): Expression {
  const { at } = parser.next();
  const amount = parseAmount(parser);
  const unit = UNITS.has(parser.token.key) ? parser.next().key : undefined;
  if (unit && parser.sees('TO')) throw parser.unsupported('an INTERVAL with a range of units');
  parser.deepen();
  return { kind: 'interval', amount, unit, at };
}
