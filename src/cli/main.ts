import { readFile } from 'node:fs/promises';
import manifest from '../../package.json' with { type: 'json' };
import { MorselError } from '../types/errors.js';
import { type Command, HELP, parseCommand } from './arguments.js';
import { isClosedPipe, printLines } from './print-lines.js';
import { resultLines } from './result-lines.js';
import type { OpenRunner, ScriptRunner } from './script-runner.js';
import { escapeLines } from './terminal-text.js';

export type { ScriptRunner };

const Status = { Success: 0, Failure: 1, Usage: 2 } as const;

function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

async function report(message: string): Promise<void> {
  // If standard error cannot be written either, the status is all that is left.
  await printLines(process.stderr, [`morseldb: ${escapeLines(message)}`]).catch(() => {});
}

/** The decoder drops a byte-order mark. */
async function readScript(path: string): Promise<string> {
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(await readFile(path));
  } catch (cause) {
    throw new MorselError('IO', `Cannot read "${path}": ${messageOf(cause)}`, { cause });
  }
}

async function printResults(runner: ScriptRunner, sql: string): Promise<void> {
  let isFirst = true;
  for await (const result of runner.results(sql)) {
    if (result.columns.length === 0) continue;
    if (!isFirst) await printLines(process.stdout, ['']);
    await printLines(process.stdout, resultLines(result));
    isFirst = false;
  }
}

async function run(command: Command, openRunner: OpenRunner): Promise<void> {
  if (command.kind === 'help') return printLines(process.stdout, [HELP]);
  if (command.kind === 'version') return printLines(process.stdout, [manifest.version]);
  const sql = command.kind === 'file' ? await readScript(command.source) : command.source;
  const runner = await openRunner({ threads: command.threads });
  return printResults(runner, sql).finally(() => runner.close());
}

/** `argv` holds the arguments after the command's name. Resolves to the exit status, once all output is written. */
export async function main(argv: string[], openRunner: OpenRunner): Promise<number> {
  let command: Command;
  try {
    command = parseCommand(argv);
  } catch (error) {
    await report(`${messageOf(error)}\nTry morseldb --help`);
    return Status.Usage;
  }
  try {
    await run(command, openRunner);
    return Status.Success;
  } catch (error) {
    if (isClosedPipe(error)) return Status.Success;
    await report(error instanceof MorselError ? `${error.code}: ${error.message}` : messageOf(error));
    return Status.Failure;
  }
}
