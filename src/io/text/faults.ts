import { type ErrorCode, MorselError } from '../../types/errors.js';

/** This many characters are enough to recognise a value by. */
const SHOWN_CHARACTERS = 80;

export const NOT_UTF8 = "is not UTF-8 text. Name the file's encoding, such as encoding = 'windows-1252' or 'utf-16'";

/** Text from a file, made safe for a terminal. */
export function quoted(text: string): string {
  const shown = text.length > SHOWN_CHARACTERS ? `${text.slice(0, SHOWN_CHARACTERS)}...` : text;
  return JSON.stringify(shown).replace(
    /[\p{Cc}\p{Zl}\p{Zp}\p{Bidi_Control}]/gu,
    (control) => `\\u${control.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

export interface Place {
  readonly path: string;
  readonly line: number;
  readonly column?: string;
}

export function faultAt(code: ErrorCode, { path, line, column }: Place, problem: string): MorselError {
  const inColumn = column === undefined ? '' : `, column ${quoted(column)}`;
  return new MorselError(code, `${path}, line ${line}${inColumn}: ${problem}`, { line });
}

/**
 * What is wrong with a row, or with a way of reading a file. It is plain data and no error yet, since a file may have
 * millions that are ignored, and another way of reading may suit it.
 */
export interface TextFault {
  readonly code: ErrorCode;
  readonly place: Place;
  readonly problem: string;
  readonly advice?: string;
}

export function errorOf({ code, place, problem, advice }: TextFault): MorselError {
  return faultAt(code, place, advice ? `${problem}. ${advice}` : problem);
}

export function isFault<Other>(outcome: Other | TextFault): outcome is TextFault {
  return typeof outcome === 'object' && outcome !== null && 'problem' in outcome;
}

/** Throws a fault, for callers that have no other way of reading to try. */
export function orThrow<Result>(outcome: Result | TextFault): Result {
  if (isFault(outcome)) throw errorOf(outcome);
  return outcome;
}
