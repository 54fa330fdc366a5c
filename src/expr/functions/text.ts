import { BIGINT, BOOLEAN, VARCHAR } from '../../types/sql-type.js';
import { Physical, StringViewLayout, WHEN_EQUAL } from '../../wasm/generated.js';
import { readValue, vectorOf } from '../../wasm/values.js';
import { type Expr, isRowIndependent } from '../expr.js';
import type { Invocation } from '../invocation.js';
import { always, callExpr, type FunctionGroup, type Overload } from './overload.js';

// DuckDB maps one character to one, without context. JavaScript expands a few, which these two put right.
function lowerCharacter(character: string): string {
  return character === 'İ' ? 'i' : character.toLowerCase();
}

function upperCharacter(character: string): string {
  if (character === 'ß') return 'ẞ';
  const upper = character.toUpperCase();
  if (upper.length === character.length) return upper;
  // A Greek vowel with an iota below it has a capital of its own, if that composes to one character.
  const [base, ...marks] = character.normalize('NFD');
  const composed = (base.toUpperCase() + marks.join('')).normalize('NFC');
  return composed.length === 1 ? composed : character;
}

/** Unicode's case tables are too large to ship, so rows beyond ASCII borrow the host's. */
function changingCase(firstLetter: string, change: (character: string) => string): Overload[] {
  const run = ({ kernels, args: [text], count, out, scratch }: Invocation): void => {
    const { heap } = scratch;
    const bytes = scratch.allocate(kernels.totalStringBytes(text.data, count) + 16);
    const rows = scratch.allocate(count * 4);
    const length = kernels.flipAsciiCase(firstLetter.charCodeAt(0), text.data, count, bytes, out, rows);
    if (length === 0) return;
    const changed = Array.from({ length }, (_, index) => {
      const value = readValue(heap, text, heap.get(rows + index * 4)) ?? '';
      return Array.from(String(value), change).join('');
    });
    kernels.scatterValues(
      StringViewLayout.byteLength,
      vectorOf(scratch, VARCHAR, changed).data,
      0,
      rows,
      length,
      out,
      0,
    );
  };
  return [{ parameters: ['VARCHAR'], result: VARCHAR, run }];
}

/** Serves a pattern that is the same in every row and whose wildcards are all `%`. Returns whether it was one. */
function runLikeByPieces({ kernels, expr, args: [text, pattern], count, out, scratch }: Invocation): boolean {
  if (expr.args.length > 2 || !isRowIndependent(expr.args[1])) return false;
  const patternBytes = scratch.heap.get(pattern.data + StringViewLayout.length);
  const pieces = scratch.allocate((patternBytes + 1) * StringViewLayout.byteLength);
  const pieceCount = kernels.splitPattern(pattern.data, pieces);
  if (pieceCount === 1) kernels.compareValues(Physical.String, WHEN_EQUAL, text.data, pattern.data, count, out);
  else if (pieceCount > 1) kernels.matchPieces(text.data, pieces, pieceCount, count, out);
  return pieceCount > 0;
}

function runLike(call: Invocation): void {
  if (runLikeByPieces(call)) return;
  const { kernels, args, validity, count, out } = call;
  const failedRow = kernels.matchLike(args[0].data, args[1].data, args[2]?.data ?? 0, validity, count, out);
  call.check(failedRow, 'the escape must be one ASCII character or none, and must not end the pattern');
}

function bindIlike(args: readonly Expr[]): Expr {
  return callExpr(
    'like',
    BOOLEAN,
    args.map((arg) => callExpr('lower', VARCHAR, [arg])),
  );
}

function measuring(inCharacters: boolean): Overload[] {
  const run = ({ kernels, args, count, out }: Invocation): void =>
    kernels.measureStrings(inCharacters, args[0].data, count, out);
  return [{ parameters: ['VARCHAR'], result: BIGINT, run }];
}

const LOWER = changingCase('A', lowerCharacter);
const UPPER = changingCase('a', upperCharacter);

export const TEXT_FUNCTIONS: FunctionGroup = {
  like: [
    { parameters: ['VARCHAR', 'VARCHAR'], result: BOOLEAN, run: runLike },
    { parameters: ['VARCHAR', 'VARCHAR', 'VARCHAR'], result: BOOLEAN, run: runLike, canFail: always },
  ],
  ilike: [
    { parameters: ['VARCHAR', 'VARCHAR'], result: bindIlike },
    { parameters: ['VARCHAR', 'VARCHAR', 'VARCHAR'], result: bindIlike },
  ],
  length: measuring(true),
  len: measuring(true),
  char_length: measuring(true),
  character_length: measuring(true),
  strlen: measuring(false),
  lcase: LOWER,
  ucase: UPPER,
  lower: LOWER,
  upper: UPPER,
};
