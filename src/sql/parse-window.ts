import type { Expression, Ordering, WindowDefinition } from './ast.js';
import type { Frame, FrameBound } from './frame.js';
import { isName, wordSet } from './keywords.js';
import type { ParseContext } from './parse-context.js';

const FRAME_UNITS = ['ROWS', 'RANGE', 'GROUPS'] as const;
const EXCLUSIONS = ['CURRENT ROW', 'GROUP', 'TIES'] as const;
const SIDES: readonly FrameBound['side'][] = ['preceding', 'current', 'following'];

/** These words are names elsewhere, but none can name the window that a definition adds to. */
const WINDOW_WORDS = wordSet('PARTITION ROWS RANGE GROUPS');

export function parseDirection(parser: ParseContext): Omit<Ordering, 'expression'> {
  const direction = parser.sees('ASC') || parser.sees('DESC') ? { descending: parser.next().key === 'DESC' } : {};
  if (!parser.accept('NULLS')) return direction;
  if (!parser.sees('FIRST') && !parser.sees('LAST')) throw parser.expected('FIRST or LAST');
  return { ...direction, nullsFirst: parser.next().key === 'FIRST' };
}

export function parseOrdering(parser: ParseContext): Ordering {
  return { expression: parser.expression(), ...parseDirection(parser) };
}

function parseBound(parser: ParseContext, onlyUnbounded: 'PRECEDING' | 'FOLLOWING'): FrameBound<Expression> {
  if (parser.accept('CURRENT', 'ROW')) return { side: 'current' };
  const offset = parser.accept('UNBOUNDED') ? undefined : parser.expression();
  if (!offset && !parser.sees(onlyUnbounded)) throw parser.expected(onlyUnbounded);
  if (parser.accept('PRECEDING')) return { side: 'preceding', offset };
  if (parser.accept('FOLLOWING')) return { side: 'following', offset };
  throw parser.expected('PRECEDING or FOLLOWING');
}

function parseFrame(parser: ParseContext): Frame<Expression> | undefined {
  const { at } = parser.token;
  const unit = FRAME_UNITS.find((word) => parser.accept(word));
  if (!unit) return undefined;
  const hasEnd = parser.accept('BETWEEN');
  const start = parseBound(parser, 'PRECEDING');
  if (hasEnd) parser.expect('AND');
  const end: FrameBound<Expression> = hasEnd ? parseBound(parser, 'FOLLOWING') : { side: 'current' };
  if (SIDES.indexOf(start.side) > SIDES.indexOf(end.side))
    throw parser.error('SYNTAX', 'A frame cannot end before it starts.', at);
  if (!parser.accept('EXCLUDE') || parser.accept('NO', 'OTHERS')) return { unit, start, end };
  const exclude = EXCLUSIONS.find((phrase) => parser.accept(...phrase.split(' ')));
  if (!exclude) throw parser.expected('CURRENT ROW, GROUP, TIES or NO OTHERS');
  return { unit, start, end, exclude };
}

export function parseWindowDefinition(parser: ParseContext): WindowDefinition {
  const { at } = parser.token;
  parser.expect('(');
  const base = isName(parser.token) && !WINDOW_WORDS.has(parser.token.key) ? parser.name('a window') : undefined;
  const partitionBy = parser.accept('PARTITION', 'BY') ? parser.list(() => parser.expression()) : [];
  const orderBy = parser.accept('ORDER', 'BY') ? parser.list(() => parseOrdering(parser)) : [];
  const frame = parseFrame(parser);
  parser.expect(')');
  return { base, partitionBy, orderBy, frame, at };
}

/** The call, with the `OVER` that follows it if one does. */
export function parseOver(parser: ParseContext, call: Expression): Expression {
  if (call.kind !== 'call') return call;
  if (!parser.accept('OVER')) {
    if (call.ignoresNulls !== undefined) throw parser.expected('OVER after IGNORE NULLS or RESPECT NULLS');
    return call;
  }
  const { at } = parser.token;
  const over = parser.sees('(')
    ? parseWindowDefinition(parser)
    : { base: parser.name('a window'), partitionBy: [], orderBy: [], at };
  return { kind: 'window', call, over, at: call.at };
}

/** Parses `IGNORE NULLS` or `RESPECT NULLS` after the last argument of a call. */
export function parseNullTreatment(parser: ParseContext): boolean | undefined {
  if (parser.accept('IGNORE', 'NULLS')) return true;
  return parser.accept('RESPECT', 'NULLS') ? false : undefined;
}
