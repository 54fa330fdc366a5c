import type { Sample, TableExpression } from './ast.js';
import type { ParseContext } from './parse-context.js';

const METHODS: readonly string[] = ['BERNOULLI', 'SYSTEM', 'RESERVOIR'];

function parseSize(parser: ParseContext): Sample {
  if (!parser.sees('number')) throw parser.expected('the size of the sample');
  const size = Number(parser.next().text.replaceAll('_', ''));
  const isPercentage = parser.accept('%') || parser.accept('PERCENT');
  if (!isPercentage) parser.accept('ROWS');
  return { size, isPercentage };
}

/** Parses what follows `USING SAMPLE` or `TABLESAMPLE`. `SYSTEM` is taken for `BERNOULLI`. */
export function parseSample(parser: ParseContext, source: TableExpression): TableExpression {
  const { at } = parser.token;
  let method: string | undefined;
  const acceptMethod = (): boolean => {
    method = METHODS.find((word) => parser.accept(word));
    return method !== undefined;
  };
  const isEnclosed = acceptMethod() || parser.sees('(');
  if (isEnclosed) parser.expect('(');
  const sample = parseSize(parser);
  if (isEnclosed) {
    parser.expect(')');
  } else if (parser.accept('(')) {
    if (!acceptMethod()) throw parser.expected('BERNOULLI, SYSTEM or RESERVOIR');
    if (parser.accept(',')) sample.seed = parser.wholeNumber();
    parser.expect(')');
  }
  if (parser.accept('REPEATABLE')) [sample.seed] = parser.parenthesizedList(() => parser.wholeNumber());
  return { kind: 'sample', source, ...sample, isExact: method === 'RESERVOIR', at };
}
