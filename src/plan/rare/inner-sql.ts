// SQL that a statement gives as text.

import type { Query } from '../../sql/ast.js';
import { selectAll } from '../../sql/parse-from.js';
import { nameInText } from '../../sql/parse-name.js';
import { parseScript } from '../../sql/parser.js';
import { rewriteTree } from '../../sql/rewrite-tree.js';
import { MorselError } from '../../types/errors.js';
import type { PlanContext } from '../plan-context.js';

const FILE_NAME = /\.(csv|tsv|parquet|json|jsonl|ndjson|arrow|arrows|feather|gz|zst)$/i;

/** All the rows of the table or view that the text names, or else of the file. */
export function tableIn(context: PlanContext, text: string, at: number): Query {
  const isFile = FILE_NAME.test(text) && (!/^\w+\.\w+$/.test(text) || !context.exists(nameInText(text)));
  if (isFile) return selectAll({ kind: 'file', file: { paths: [text], options: [], at }, at }, at);
  return selectAll({ kind: 'table', name: { ...nameInText(text), at }, at }, at);
}

/** Every node of the query gets the position `at`, since its own positions are in another text. */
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
