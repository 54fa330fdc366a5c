// Each .sql file in test/queries is a plain script, whose statements end with a semicolon at the end of a line. After it:
//   -- fails: CODE    both engines refuse it, and morseldb with this code
//   -- unsupported    DuckDB runs it, and morseldb refuses it as UNSUPPORTED

import { readdirSync, readFileSync } from 'node:fs';
import { expect } from 'vitest';

const FOLDER = new URL('../queries/', import.meta.url);

export const SCRIPTS = readdirSync(FOLDER).filter((file) => file.endsWith('.sql'));

export function statementsOf(file) {
  const script = readFileSync(new URL(file, FOLDER), 'utf8').replace(/^--.*/gm, '');
  const matches = [...script.matchAll(/(\S.*?);(?: -- (?:fails: (\w+)|(unsupported)))?$/gms)];
  expect(script.replace(/\s/g, '')).toBe(matches.map(([text]) => text.replace(/\s/g, '')).join(''));
  return matches.map(([, sql, failure, unsupported]) => ({
    sql,
    failure,
    code: unsupported ? 'UNSUPPORTED' : failure,
    isQuery:
      /^(SELECT|VALUES|FROM|WITH|TABLE|DESC|SHOW|PRAGMA (table|show)|CALL [pr]|EXECUTE read|\()/i.test(sql) &&
      !/\)\s+(INSERT|UPDATE|DELETE|MERGE) /.test(sql),
  }));
}
