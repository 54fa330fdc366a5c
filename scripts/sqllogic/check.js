import { createHash } from 'node:crypto';

const HASHED = /^\d+ values hashing to /;

/** As the suite's own driver prints a value. It reads a number as C would, so a fraction is cut and other text is 0. */
function print(value, type) {
  if (value === null) return 'NULL';
  const text = String(typeof value === 'boolean' ? Number(value) : value);
  if (type === 'T') return text === '' ? '(empty)' : text.replace(/[^ -~]/g, '@');
  const number = Number.parseFloat(text) || 0;
  if (type === 'R') return number.toFixed(3);
  return /^-?\d+$/.test(text) ? text : String(Math.trunc(number));
}

function compareRows(left, right) {
  const column = left.findIndex((value, position) => value !== right[position]);
  return column < 0 ? 0 : left[column] < right[column] ? -1 : 1;
}

function linesOf({ types, sort, expected }, rows) {
  const printed = rows.map((row) => row.map((value, column) => print(value, types[column])));
  const values = (sort === 'rowsort' ? printed.sort(compareRows) : printed).flat();
  if (sort === 'valuesort') values.sort();
  if (!HASHED.test(expected[0])) return values;
  const hash = createHash('md5').update(values.map((value) => `${value}\n`).join(''));
  return [`${values.length} values hashing to ${hash.digest('hex')}`];
}

/** What is wrong with an engine's answer to the record, if anything. `run` resolves to rows, as arrays. */
export async function faultOf(record, run) {
  let rows;
  try {
    rows = await run(record.sql);
  } catch (error) {
    return record.fails && error.code !== 'INTERNAL' ? undefined : error.message;
  }
  if (!record.types) return record.fails ? 'Expected an error' : undefined;
  if (rows.length > 0 && rows[0].length !== record.types.length)
    return `Expected ${record.types.length} columns, but got ${rows[0].length}`;
  const [expected, actual] = [record.expected, linesOf(record, rows)].map((lines) => JSON.stringify(lines));
  return expected === actual ? undefined : `Expected ${expected}, but got ${actual}`;
}
