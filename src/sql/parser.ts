import type { Expression, ParsedStatement, Query } from './ast.js';
import { ParseContext } from './parse-context.js';
import { parseExpression } from './parse-expression.js';
import { parseQuery } from './parse-query.js';
import { parseStatement } from './parse-statement.js';

class ScriptParser extends ParseContext {
  override expression(): Expression {
    return parseExpression(this);
  }

  override query(): Query {
    return parseQuery(this);
  }
}

/** Empty statements are skipped. An error anywhere in the script fails all of it. */
export function parseScript(sql: string): ParsedStatement[] {
  const parser = new ScriptParser(sql);
  const statements: ParsedStatement[] = [];
  while (!parser.sees('end')) {
    if (parser.accept(';')) continue;
    parser.files = [];
    parser.tableNames = [];
    parser.functionNames = new Set();
    parser.parameterCount = 0;
    const statement = parseStatement(parser);
    if (!parser.sees(';') && !parser.sees('end')) throw parser.expected('the end of the statement');
    const { parameterCount, files, tableNames } = parser;
    statements.push({ statement, parameterCount, files, tableNames, functionNames: [...parser.functionNames] });
  }
  return statements;
}
