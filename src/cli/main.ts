import { readFile } from 'node:fs/promises';
import { addAbortSignal } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import manifest from '../../package.json' with { type: 'json' };
import type { Database } from '../api/database.js';
import { Script } from '../engine/script.js';
import { open } from '../index.js';
import { MorselError } from '../types/errors.js';
import { type Command, HELP, parseCommand } from './arguments.js';
import { isClosedPipe, messageOf, report, write } from './print.js';
import { runScript } from './run-script.js';
import { runShell } from './shell.js';

const Status = { Success: 0, Failure: 1, Usage: 2, Interrupted: 130 } as const;

const STDIN_NAMES = ['stdin', '/dev/stdin'];

function readStdin(signal: AbortSignal): Promise<Uint8Array> {
  return buffer(addAbortSignal(signal, process.stdin));
}

/** The decoder drops a byte-order mark. */
async function readSql(path: string | undefined, signal: AbortSignal): Promise<string> {
  try {
    const bytes = await (path === undefined ? readStdin(signal) : readFile(path));
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch (cause) {
    throw new MorselError('IO', `Cannot read "${path ?? 'stdin'}": ${messageOf(cause)}`, { cause });
  }
}

/** Types are inferred in one pass and rows read in another, and a pipe gives its bytes once, so they are all kept. */
async function registerStdin(database: Database, { statements }: Script, signal: AbortSignal): Promise<void> {
  const paths = statements
    .flatMap(({ statement, files }) => (statement.kind === 'copyFrom' ? statement.file : files))
    .flatMap((file) => file.paths);
  if (!STDIN_NAMES.some((name) => paths.includes(name))) return;
  if (process.stdin.readableEnded)
    throw new MorselError(
      'IO',
      'Standard input held the SQL, so it has no data. Give the SQL as an argument or with -f',
    );
  // Bytes would be copied for each name.
  const content = new Blob([(await readStdin(signal)) as BlobPart]);
  for (const name of STDIN_NAMES) database.register(name, content);
}

async function runOnce(database: Database, { sql, file, style }: Command): Promise<number> {
  const interruption = new AbortController();
  const { signal } = interruption;
  const interrupt = (): void => interruption.abort();
  // The listener hears only the first Ctrl-C, so that a second ends the process whatever it is doing.
  process.once('SIGINT', interrupt);
  try {
    const script = new Script(sql ?? (await readSql(file, signal)));
    await registerStdin(database, script, signal);
    await runScript(database, script, style, signal);
    return Status.Success;
  } catch (error) {
    if (!signal.aborted) throw error;
    await report('Cancelled');
    return Status.Interrupted;
  } finally {
    process.off('SIGINT', interrupt);
  }
}

async function run(command: Command): Promise<number> {
  if (command.help || command.version) {
    await write(process.stdout, `${command.help ? HELP : manifest.version}\n`);
    return Status.Success;
  }
  const database = await open({ path: command.db, threads: command.threads, urls: command.urls });
  try {
    if ((command.sql ?? command.file) !== undefined || !process.stdin.isTTY) return await runOnce(database, command);
    await runShell(database, command.style);
    return Status.Success;
  } finally {
    await database.close();
  }
}

/** `argv` holds the arguments after the command's name. Resolves to the exit status, once all output is written. */
export async function main(argv: string[]): Promise<number> {
  let command: Command;
  try {
    command = parseCommand(argv);
  } catch (error) {
    await report(`${messageOf(error)}\nTry morseldb --help`);
    return Status.Usage;
  }
  try {
    return await run(command);
  } catch (error) {
    if (isClosedPipe(error)) return Status.Success;
    await report(error);
    return Status.Failure;
  }
}
