// Writes docs/functions.md from the entries of the function catalog.

import { AGGREGATE_FUNCTIONS } from '../../src/functions/aggregate/aggregate-functions.js';
import { DOWNSAMPLING } from '../../src/functions/aggregate/downsampling.js';
import { LIBRARY_AGGREGATES } from '../../src/functions/aggregate/library-aggregates.js';
import { JSON_AGGREGATES } from '../../src/functions/json/aggregates.js';
import { JSON_FUNCTIONS } from '../../src/functions/json/json-library.js';
import { JSON_TREES } from '../../src/functions/json/tree.js';
import { LIBRARY_STEPS } from '../../src/functions/library-steps.js';
import { CONDITIONAL } from '../../src/functions/scalar/conditional.js';
import { DATE_LIBRARY } from '../../src/functions/scalar/dates/date-library.js';
import { NANOSECOND_FUNCTIONS } from '../../src/functions/scalar/dates/nanoseconds.js';
import { ENUM_FUNCTIONS } from '../../src/functions/scalar/enums.js';
import { NESTED_LIBRARY } from '../../src/functions/scalar/nested/nested-library.js';
import {
  NESTED_FUNCTIONS,
  NUMBER_FUNCTIONS,
  STRING_FUNCTIONS,
  TIME_FUNCTIONS,
} from '../../src/functions/scalar/scalar-functions.js';
import {
  BYTE_LIBRARY,
  NUMBER_LIBRARY,
  TEXT_LIBRARY,
  UTILITY_LIBRARY,
} from '../../src/functions/scalar/scalar-library.js';
import { SEQUENCE_FUNCTIONS } from '../../src/functions/scalar/sequences.js';
import { SESSION_FUNCTIONS } from '../../src/functions/scalar/session.js';
import { REGEX_FUNCTIONS } from '../../src/functions/scalar/text/regex.js';
import { REGEX_LISTS } from '../../src/functions/scalar/text/regex-lists.js';
import { SELECT_STEPS } from '../../src/functions/select-steps.js';
import { TABLE_FUNCTIONS } from '../../src/functions/table/table-functions.js';
import { ZONE_NAMES } from '../../src/functions/table/zone-names.js';
import { FILL } from '../../src/functions/window/fill.js';
import { WINDOW_FUNCTIONS } from '../../src/functions/window/window-functions.js';
import { SYSTEM_FUNCTIONS } from '../../src/plan/rare/catalog/system-functions.js';
import { PLANNED_TABLES } from '../../src/plan/rare/table-functions.js';

const INTRODUCTION = `# Functions

A function of NULL is NULL unless its line says otherwise. Arguments widen to the types shown, and *integer* stands for
any integer type. [SQL](sql.md) has the syntax, the types and the differences from DuckDB.

\`npm run docs\` writes this page from the engine's function catalog, and the tests check each result against DuckDB.`;

const AGGREGATED = "(VALUES (1, 2.5, 'a'), (2, 4.5, 'b'), (6, 9.5, 'b')) t(x, y, s)";
const WINDOWED = "(VALUES (1, 10, 'a'), (2, 30, 'b'), (2, 20, 'b'), (5, 60, 'c')) t(x, y, s)";

/** `queryOf` makes the query of an example. The page shows its first value. */
function section(title, entries, note, queryOf = (example) => `SELECT (${example})::VARCHAR`) {
  return { title, entries: entries.filter(({ doc }) => doc), note, queryOf };
}

export const SECTIONS = [
  section(
    'Numbers',
    [...NUMBER_FUNCTIONS, ...NUMBER_LIBRARY],
    'Outside its domain, a function of doubles gives NaN or an infinity. Angles are in radians.',
  ),
  section(
    'Text',
    [...STRING_FUNCTIONS, ...TEXT_LIBRARY],
    'Lengths and positions count Unicode code points, from 1. A negative position counts from the end.',
  ),
  section(
    'Regular expressions',
    [...REGEX_FUNCTIONS, ...REGEX_LISTS],
    `The syntax is RE2's, which has no backreferences or lookaround, and a search takes linear time. A last
argument may hold options: \`i\` ignores case, \`s\` lets \`.\` match a line break, and \`l\` takes the pattern as plain text.`,
  ),
  section(
    'Dates and times',
    [...TIME_FUNCTIONS, ...DATE_LIBRARY, ...NANOSECOND_FUNCTIONS],
    'A TIMESTAMPTZ is taken in the [time zone](time.md#time-zones) of the session. A part of an infinite date is NULL.',
  ),
  section(
    'Lists, structs and maps',
    [...NESTED_FUNCTIONS, ...NESTED_LIBRARY],
    'Positions count from 1. [nested.md](nested.md) has the types and their syntax.',
  ),
  section(
    'JSON',
    JSON_FUNCTIONS,
    'An argument of any type is cast to JSON. [json.md](json.md) has the type and its paths.',
  ),
  section('Bytes, bits and hashes', BYTE_LIBRARY),
  section('Conditions, NULLs and types', [...CONDITIONAL, ...UTILITY_LIBRARY]),
  section('Enums', ENUM_FUNCTIONS, 'See [types.md](types.md#enum).'),
  section('Variables and sequences', [...SESSION_FUNCTIONS, ...SEQUENCE_FUNCTIONS], 'See [tables.md](tables.md).'),
  section(
    'The session and the catalog',
    SYSTEM_FUNCTIONS,
    'Most are there for tools that expect PostgreSQL. See [catalog.md](catalog.md).',
  ),
  section(
    'Aggregates',
    [...AGGREGATE_FUNCTIONS, ...LIBRARY_AGGREGATES, ...JSON_AGGREGATES, ...DOWNSAMPLING],
    `Rows with a NULL argument are left out, unless a line says otherwise. Without rows the result is NULL, but for \`count\`,
\`approx_count_distinct\` and \`regr_count\`, which give 0. The examples read \`${AGGREGATED}\`.`,
    (example) => `SELECT (${example})::VARCHAR FROM ${AGGREGATED}`,
  ),
  section(
    'Window functions',
    [...WINDOW_FUNCTIONS, FILL],
    `The examples read \`${WINDOWED}\`. Each result is that of the row where y is 30.`,
    (example) => `SELECT (${example})::VARCHAR FROM ${WINDOWED} ORDER BY y = 30 DESC, y`,
  ),
  section(
    'Steps of a SELECT',
    [...SELECT_STEPS, ...LIBRARY_STEPS],
    `They stand in a select list. The examples read \`${AGGREGATED} GROUP BY ROLLUP (s)\`, and show their greatest value.`,
    (example) => `SELECT max(v)::VARCHAR FROM (SELECT ${example} AS v FROM ${AGGREGATED} GROUP BY ROLLUP (s))`,
  ),
  section(
    'Table functions',
    [...TABLE_FUNCTIONS, ...ZONE_NAMES, ...JSON_TREES, ...PLANNED_TABLES],
    'They stand in `FROM`. Those that list the catalog are in [catalog.md](catalog.md).',
    (example) => `SELECT string_agg(v, ', ') FROM ${example} t(v)`,
  ),
];

/** DuckDB lacks these, or has them only in an extension. */
const WITHOUT_ORACLE = /^(datasketch_|pg_get_indexdef)/;

/** An example that reads a file has no result to show. */
export function hasResult({ source, names }) {
  return source?.kind !== 'files' && !WITHOUT_ORACLE.test(names[0]);
}

const INTEGERS = ['TINYINT', 'SMALLINT', 'INTEGER', 'BIGINT'];

function signaturesOf({ overloads, signatures }) {
  if (signatures) return signatures.map((parameters) => `(${parameters})`);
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
export function renderPage(results) {
  const parts = SECTIONS.flatMap(({ title, note, entries }) => {
    const rows = entries.map((entry) => [
      entry.names.map(code).join(', '),
      signaturesOf(entry).join('<br>'),
      entry.doc.summary,
      code(entry.doc.example) + (hasResult(entry) ? ` → ${code(results.get(entry))}` : ''),
    ]);
    const table = [['Name', 'Arguments', 'Result', 'Example'], ['---', '---', '---', '---'], ...rows];
    return [`## ${title}`, note, table.map(tableRow).join('\n')];
  });
  return `${[INTRODUCTION, ...parts].filter(Boolean).join('\n\n')}\n`;
}
