import { parseArgs } from 'node:util';

export const HELP = `Usage: morseldb [options] "SELECT ..."
       morseldb [options] -f script.sql

Runs SQL in a database in memory, and prints each result as a table.
A query can read a file: morseldb "SELECT count(*) FROM 'trips.csv'"

Options:
  -f, --file <path>  run the statements in a UTF-8 file
      --threads <n>  run on n threads
  -h, --help         show this text
  -v, --version      show the version

Exit status: 0 on success, 1 if the SQL or a file fails, 2 for wrong arguments.`;

const OPTIONS = {
  file: { type: 'string', short: 'f', multiple: true },
  threads: { type: 'string' },
  help: { type: 'boolean', short: 'h' },
  version: { type: 'boolean', short: 'v' },
} as const;

export type Command =
  | { readonly kind: 'help' }
  | { readonly kind: 'version' }
  | { readonly kind: 'sql' | 'file'; readonly source: string; readonly threads?: number };

/** Throws for wrong arguments. */
export function parseCommand(args: string[]): Command {
  const { values, positionals } = parseArgs({ args, options: OPTIONS, allowPositionals: true });
  if (values.help) return { kind: 'help' };
  if (values.version) return { kind: 'version' };
  const sources = [...positionals, ...(values.file ?? [])];
  if (sources.length !== 1) throw new Error('Give either the SQL, in quotes, or one file with -f');
  const threads = values.threads === undefined ? undefined : Number(values.threads);
  if (threads !== undefined && !(Number.isSafeInteger(threads) && threads >= 1)) {
    throw new Error(`--threads takes a whole number from 1 up, not "${values.threads}"`);
  }
  return { kind: values.file ? 'file' : 'sql', source: sources[0], threads };
}
