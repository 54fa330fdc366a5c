import { parseArgs } from 'node:util';
import { isOutputFormat, type OutputStyle } from './result-printer.js';

export const HELP = `Usage: morseldb [options] "SELECT ..."
       morseldb [options] -f script.sql
       morseldb [options]

Runs SQL in a database, and prints each result. With no SQL it
starts a shell, or runs the script that is piped in.

  morseldb "SELECT count(*) FROM 'trips.csv'"
  cat trips.csv | morseldb --format json "FROM 'stdin' LIMIT 3"

Options:
      --db <path>      keep the database in this file, and not only in memory
  -f, --file <path>    run the statements in a UTF-8 file
      --format <name>  print results as a table (the default), csv or json
      --no-escape-formulas
                       in csv, put no ' before text that a spreadsheet would run
      --urls           let SQL read any http or https URL
      --threads <n>    run on n threads
  -h, --help           show this text
  -v, --version        show the version

Exit status: 0 on success, 1 if the SQL or a file fails, 2 for wrong
arguments, 130 after Ctrl-C.`;

const OPTIONS = {
  db: { type: 'string' },
  file: { type: 'string', short: 'f', multiple: true },
  format: { type: 'string' },
  'no-escape-formulas': { type: 'boolean' },
  urls: { type: 'boolean' },
  threads: { type: 'string' },
  help: { type: 'boolean', short: 'h' },
  version: { type: 'boolean', short: 'v' },
} as const;

export interface Command {
  readonly help?: boolean;
  readonly version?: boolean;
  readonly db?: string;
  readonly sql?: string;
  readonly file?: string;
  readonly style: OutputStyle;
  readonly urls?: boolean;
  readonly threads?: number;
}

/** Throws for wrong arguments. */
export function parseCommand(args: string[]): Command {
  const { values, positionals } = parseArgs({ args, options: OPTIONS, allowPositionals: true });
  const { help, version, db, urls, format = 'table', file: files = [] } = values;
  if (positionals.length + files.length > 1) throw new Error('Give either the SQL, in quotes, or one file with -f');
  if (db === '') throw new Error('--db takes the path of a file');
  if (!isOutputFormat(format)) throw new Error(`--format takes table, csv or json, not "${format}"`);
  const threads = values.threads === undefined ? undefined : Number(values.threads);
  if (threads !== undefined && !(Number.isSafeInteger(threads) && threads >= 1)) {
    throw new Error(`--threads takes a whole number from 1 up, not "${values.threads}"`);
  }
  const style = { format, escapesFormulas: !values['no-escape-formulas'] };
  return { help, version, db, sql: positionals[0], file: files[0], style, threads, urls };
}
