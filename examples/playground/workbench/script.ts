import { type CallOptions, type Database, MorselError } from 'morseldb';
import { EXACT, Result } from './result.js';
import { isQuery, type Step, splitScript } from './steps.js';

export interface Failure {
  readonly error: unknown;
  /** The offset in the script that the error points at, if it does. */
  readonly at?: number;
}

export interface Outcome {
  readonly steps: readonly Step[];
  /** So many of the steps have run, and stand. */
  finished: number;
  changes: number;
  result?: Result;
  failure?: Failure;
}

const POSITION = /\(line (\d+), column (\d+)\)/;

/** The engine counts lines from 1, and columns from 1 in code points. */
function offsetOf(text: string, line: number, column: number): number {
  const lines = text.split('\n');
  const before = [...(lines[line - 1] ?? '')].slice(0, column - 1).join('');
  return [...lines.slice(0, line - 1), before].join('\n').length;
}

/** Moves an error's position from the SQL that was sent to the script, where it lies `shift` characters further on. */
function locate(error: unknown, script: string, sent: string, shift: number): Failure {
  const match = error instanceof MorselError && POSITION.exec(error.message);
  if (!match) return { error };
  const at = Math.max(0, offsetOf(sent, Number(match[1]), Number(match[2])) + shift);
  const lines = script.slice(0, at).split('\n');
  const position = `(line ${lines.length}, column ${[...lines[lines.length - 1]].length + 1})`;
  return { error: new MorselError(error.code, error.message.replace(POSITION, position)), at };
}

function failToShow(cause: Error): never {
  throw new Error(`The script has run, but its rows cannot be shown: ${cause.message}`, { cause });
}

/** Runs a script as the engine would, but one step at a time, so as to know how far it got. It does not reject. */
export async function runScript(db: Database, script: string, options: CallOptions): Promise<Outcome> {
  const steps = splitScript(script);
  const outcome: Outcome = { steps, finished: 0, changes: 0 };
  let sent = script;
  let shift = 0;
  try {
    // A slip of syntax anywhere stops the script before it has written anything.
    if (steps.length > 1) (await db.prepare(script)).close();
    for (const step of steps) {
      const sql = script.slice(step.from, step.to);
      const isLast = step === steps.at(-1);
      const prefix = isLast && isQuery(step) ? Result.PREFIX : '';
      [sent, shift] = [prefix + sql, step.from - prefix.length];
      if (prefix) {
        outcome.result = await Result.ofQuery(db, sql, [], options);
        outcome.finished++;
      } else if (isLast) {
        const ran = await db.run(sql, [], { ...options, ...EXACT });
        outcome.changes += ran.changes;
        outcome.finished++;
        if (ran.columns.length > 0) outcome.result = await Result.ofRows(db, ran).catch(failToShow);
      } else {
        outcome.changes += (await db.exec(sql, [], options)).changes;
        outcome.finished++;
      }
    }
  } catch (error) {
    outcome.failure = locate(error, script, sent, shift);
  }
  return outcome;
}
