// Writes docs/functions.md. Signatures come from the binder's tables. The prose is in sections/, so that no user
// downloads it: each key there is a name or several, and each value a line and an example.

import * as aggregates from './sections/aggregates.js';
import * as conditions from './sections/conditions.js';
import * as dates from './sections/dates.js';
import * as numbers from './sections/numbers.js';
import * as regularExpressions from './sections/regular-expressions.js';
import * as text from './sections/text.js';
import * as windows from './sections/windows.js';

const INTRODUCTION = `# Functions

A function of NULL is NULL unless its line says otherwise. Arguments widen to the types shown, and *integer* stands for
any of TINYINT, SMALLINT, INTEGER and BIGINT. Syntax, types and the differences from DuckDB are in [sql.md](sql.md).

\`npm run docs\` writes this page from the engine's function tables, and the tests check each example against DuckDB.`;

/** The rows that an example reads, unless its section names others. */
const SAMPLE_ROWS = "(VALUES (1, 10, 'a'), (2, 30, 'b'), (2, 20, 'b'), (5, 60, 'c')) t(x, y, s)";

/** `tables` has three maps from a name to its overloads. Names that share their overloads are described together. */
export function sectionsOf(tables) {
  const describe = (table, { title, note, functions }, from) => {
    const described = Object.keys(functions).flatMap((key) => key.split(' '));
    const entries = Object.entries(functions).map(([key, [line, example]]) => {
      const given = key.split(' ');
      const isAlias = (name) => !described.includes(name) && table.get(name) === table.get(given[0]);
      const aliases = [...table.keys()].filter(isAlias);
      described.push(...aliases);
      return { names: [...given, ...aliases], overloads: table.get(given[0]), line, example };
    });
    return { title, note, from, table, entries };
  };
  return [
    ...[numbers, text, regularExpressions, dates, conditions].map((section) => describe(tables.scalars, section)),
    describe(tables.aggregates, aggregates, aggregates.from ?? SAMPLE_ROWS),
    describe(tables.windows, windows, windows.from ?? SAMPLE_ROWS),
  ];
}

const INTEGERS = ['TINYINT', 'SMALLINT', 'INTEGER', 'BIGINT'];

function signaturesOf(overloads) {
  const all = overloads.map(({ parameters, isVariadic }) => {
    const types = parameters.map((parameter) => parameter.text ?? parameter);
    return `(${[...types, ...(isVariadic ? ['...'] : [])].join(', ').replaceAll(INTEGERS.join(' | '), '*integer*')})`;
  });
  const generic = all.filter((signature) => signature.includes('TINYINT'));
  const instances = generic.flatMap((signature) => INTEGERS.map((type) => signature.replaceAll('TINYINT', type)));
  const shown = all.filter((signature) => generic.includes(signature) || !instances.includes(signature));
  return [...new Set(shown)].map((signature) => signature.replaceAll('TINYINT', '*integer*'));
}

const code = (text) => `\`${text}\``;
const tableRow = (cells) => `| ${cells.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |`;

/** `results` maps each entry to its example's value, as text. */
export function renderPage(sections, results) {
  const parts = sections.flatMap(({ title, note, from, entries }) => {
    const isWindow = title === windows.title;
    const rows = entries.map((entry) => [
      entry.names.map(code).join(', '),
      signaturesOf(entry.overloads).join('<br>'),
      entry.line,
      `${code(entry.example)} → ${code(results.get(entry))}`,
    ]);
    const table = [['Name', 'Arguments', 'Result', 'Example'], ['---', '---', '---', '---'], ...rows];
    return [
      `## ${title}`,
      note,
      from && `The examples read ${code(from)}.${isWindow ? ' Each result is that of the row where y is 30.' : ''}`,
      table.map(tableRow).join('\n'),
    ];
  });
  return `${[INTRODUCTION, ...parts].filter(Boolean).join('\n\n')}\n`;
}
