import { MAX_MESSAGE_LENGTH } from '../../functions/user/mailbox.js';
import { harmless } from '../../sql/source-error.js';
import { type ErrorCode, MorselError } from '../../types/errors.js';
import { classOf } from '../js-values.js';

/** `subject` is such as "The function f". */
export function userError(code: ErrorCode, subject: string, problem: string, cause?: unknown): MorselError {
  const message = harmless(`${subject} ${problem}`.slice(0, MAX_MESSAGE_LENGTH));
  return new MorselError(code, message, cause === undefined ? {} : { cause });
}

/** Anything can be thrown, even a value that has no text. */
export function textOfThrown(thrown: unknown): string {
  try {
    return String((thrown as Error | undefined)?.message ?? thrown);
  } catch {
    return `a value of type ${classOf(thrown)}`;
  }
}
