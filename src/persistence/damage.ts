import { MorselError } from '../types/errors.js';
import { Shortage } from '../wasm/memory-errors.js';

/** `file` is how messages name the database, and `problem` names the place. */
export function corrupt(file: string, problem: string, cause?: unknown): MorselError {
  return new MorselError('CORRUPT', `${file} is damaged: ${problem}`, cause === undefined ? {} : { cause });
}

/** Runs work on a part of a file whose checksum was right. If the part makes no sense, any error may come of it. */
export function interpreting<Result>(file: string, part: string, work: () => Result): Result {
  try {
    return work();
  } catch (error) {
    if (error instanceof Shortage) throw error;
    throw corrupt(file, `${part} makes no sense (${(error as Error).message})`, error);
  }
}

/** Throws unless the condition holds. Call it within `interpreting`, which makes the error a `CORRUPT`. */
export function insist(condition: unknown, problem: string): asserts condition {
  if (!condition) throw new Error(problem);
}
