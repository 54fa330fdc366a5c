import { StringViewLayout } from '../../../bindings/generated.js';
import { castTo } from '../../../expr/coercion.js';
import { callExpr, type Expr, isRowIndependent } from '../../../expr/expr.js';
import type { Invocation } from '../../../expr/invocation.js';
import { BIGINT, BOOLEAN, VARCHAR } from '../../../types/sql-type.js';
import { compareVectors } from '../../../wasm/vector-operations.js';
import { doc } from '../../entry.js';
import type { ScalarFunction } from '../scalar-function.js';
import { always, type ScalarOverload, SEARCH, scalar } from '../scalar-function.js';
import { LETTER_CASE } from './letter-case.js';

/** Serves a pattern that is the same in every row and whose wildcards are all `%`. Returns whether it was one. */
function runLikeByPieces({ kernels, expr, args: [text, pattern], count, out, scratch }: Invocation): boolean {
  if (expr.args.length > 2 || !isRowIndependent(expr.args[1])) return false;
  const patternBytes = scratch.heap.get(pattern.data + StringViewLayout.length);
  const pieces = scratch.allocate((patternBytes + 1) * StringViewLayout.byteLength);
  const pieceCount = kernels.splitPattern(pattern.data, pieces);
  if (pieceCount === 1) compareVectors('=', text, pattern, count, out, scratch.heap);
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

function measuring(inCharacters: boolean): ScalarOverload[] {
  const run = ({ kernels, args, count, out }: Invocation): void =>
    kernels.measureStrings(inCharacters, args[0].data, count, out);
  return [
    {
      parameters: ['VARCHAR'],
      result: BIGINT,
      run,
      fromStorage: ({ rows, source }) => rows.readLengths(source, inCharacters),
    },
  ];
}

export const TEXT_FUNCTIONS: readonly ScalarFunction[] = [
  scalar(
    'like',
    doc('`%` matches any text and `_` one character. `ESCAPE` gives a third argument.', "'morsel' like 'm_r%'"),
    [
      { parameters: ['VARCHAR', 'VARCHAR'], result: BOOLEAN, run: runLike },
      { parameters: ['VARCHAR', 'VARCHAR', 'VARCHAR'], result: BOOLEAN, run: runLike, canFail: always },
    ],
    SEARCH,
  ),
  scalar(
    'ilike',
    doc('`LIKE` without regard to case.', "'Morsel' ilike 'm%'"),
    [
      { parameters: ['VARCHAR', 'VARCHAR'], result: bindIlike },
      { parameters: ['VARCHAR', 'VARCHAR', 'VARCHAR'], result: bindIlike },
    ],
    SEARCH,
  ),
  scalar('length len char_length character_length', doc('The number of characters, or of bits.', "length('né')"), [
    ...measuring(true),
    { parameters: ['BIT'], result: ([bits]) => callExpr('strlen', BIGINT, [castTo(bits, VARCHAR)]) },
  ]),
  scalar('strlen', doc('The number of bytes in UTF-8.', "strlen('né')"), measuring(false)),
  ...LETTER_CASE,
];
