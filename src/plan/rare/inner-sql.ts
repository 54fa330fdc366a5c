// SQL that a statement gives as text.

import type { Query } from '../../sql/ast.js';
import { parseScript } from '../../sql/parser.js';
import { rewriteTree } from '../../sql/rewrite-tree.js';
import { MorselError } from '../../types/errors.js';
import type { PlanContext } from '../plan-context.js';

/** The parts of `a."b c"`. Outside quotes a part may hold anything but a dot. */
export function partsOfName(text: string): string[] {
  return Array.from(
    text.matchAll(/"((?:[^"]|"")+)"|[^.]+/g),
    ([part, inQuotes]) => inQuotes?.replaceAll('""', '"') ?? part,
  );
}

/** A name that was given as text, as SQL that can be nothing but a name. */
export function nameAsSql(text: string): string {
  return partsOfName(text)
    .map((part) => `"${part.replaceAll('"', '""')}"`)
    .join('.');
}

/** All of the query gets the position `at`, since its own are in another text. */
export function queryIn(context: PlanContext, text: string, at: number): Query {
  const fail = (code: MorselError['code'], message: string): MorselError =>
    context.error(code, `In the text of this query: ${message}`, at);
  let statements: ReturnType<typeof parseScript>;
  try {
    statements = parseScript(text);
  } catch (error) {
    throw error instanceof MorselError ? fail(error.code, error.message.split('\n')[0]) : error;
  }
  const [first] = statements;
  if (statements.length !== 1 || first.statement.kind !== 'query') throw fail('SYNTAX', 'Expected a single SELECT');
  if (first.parameterCount > 0) throw fail('BINDER', 'There can be no parameters');
  return rewriteTree(first.statement.query, () => context.bindingSize.countMacroNode(), at);
}
