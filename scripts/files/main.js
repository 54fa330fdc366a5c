// Reads every Parquet and Arrow file under a folder, a column at a time, and compares it with an oracle.
// A column may be refused only for a reason that the oracle confirms.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { MorselError, open } from '../../dist/index.js';
import { arrowColumns } from './arrow-oracle.js';
import { parquetColumns } from './parquet-oracle.js';

const ORACLES = [
  [/\.parquet$/, parquetColumns],
  [/\.(arrow_file|stream)$/, arrowColumns],
];

/**
 * An oracle gives for each column either `refusal`, the code of the error that is due, or the `values` of the SQL
 * expression `select` on the column `c`. It gives nothing for a file that it cannot read itself.
 */
async function checkColumn(db, path, position, { select = 'c', values, type, refusal }) {
  const names = Array.from({ length: position }, (_, earlier) => `_${earlier}`);
  const from = `FROM '${path.replaceAll("'", "''")}' AS file(${[...names, 'c']})`;
  try {
    const rows = await db.rows(`SELECT ${select} ${from}`, [], {
      rowMode: 'array',
      bigints: 'string',
      decimals: 'string',
    });
    if (refusal) return `was read, though it should be ${refusal}`;
    const [{ column_type: ownType }] = await db.rows(`DESCRIBE SELECT c ${from}`);
    if (type && ownType !== type) return `is ${ownType}, not ${type}`;
    if (rows.length !== values.length) return `has ${rows.length} rows, not ${values.length}`;
    const row = rows.findIndex(([value], index) => !isDeepStrictEqual(value, values[index]));
    return row < 0 ? undefined : `has ${rows[row][0]} in row ${row + 1}, not ${values[row]}`;
  } catch (error) {
    const isDue = error instanceof MorselError && error.code === refusal && error.message.includes(path);
    return isDue ? undefined : `failed with ${error.code}: ${error.message}`;
  }
}

const [folder] = process.argv.slice(2);
if (!folder) throw new Error('Usage: npm run test:files -- <folder>');
const db = await open();
const counts = { files: 0, withoutOracle: 0, columnsEqual: 0, columnsRefused: 0, columnsWrong: 0 };
for (const name of readdirSync(folder, { recursive: true }).sort()) {
  const [, oracle] = ORACLES.find(([pattern]) => pattern.test(name)) ?? [];
  if (!oracle) continue;
  const path = join(folder, name);
  const columns = await oracle(path);
  counts[columns ? 'files' : 'withoutOracle']++;
  if (!columns) console.log(`${name}: the oracle cannot read it`);
  for (const [position, column] of (columns ?? []).entries()) {
    const fault = await checkColumn(db, path, position, column);
    if (fault) console.error(`${name}: column ${position + 1} ${fault}`);
    counts[fault ? 'columnsWrong' : column.refusal ? 'columnsRefused' : 'columnsEqual']++;
  }
}
await db.close();
console.log(counts);
process.exitCode = counts.columnsWrong > 0 || counts.files === 0 ? 1 : 0;
