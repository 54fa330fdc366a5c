import type { Expression, Formula, ParsedStatement, Query } from './ast.js';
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
    statements.push(parser.statement(parseStatement));
    if (!parser.sees(';') && !parser.sees('end')) throw parser.expected('the end of the statement');
  }
  return statements;
}

/** An expression from the text that a table keeps of it. */
export function parseFormula(text: string): Formula {
  return { expression: new ScriptParser(text).expression(), text };
}

/** Reads the text that a file keeps of a tree, and adds the names of the functions that it calls to `functionNames`. */
export function parseKept<Tree>(text: string, rule: (parser: ParseContext) => Tree, functionNames: Set<string>): Tree {
  const parser = new ScriptParser(text);
  parser.functionNames = functionNames;
  const tree = rule(parser);
  if (!parser.sees('end')) throw parser.expected('the end of the text');
  return tree;
}
