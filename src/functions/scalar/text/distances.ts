import { DISTANCE_TABLE_BYTES, StringViewLayout, TextDistance } from '../../../bindings/generated.js';
import { caseWhen, compare } from '../../../expr/conditions.js';
import { constantExpr, type Expr } from '../../../expr/expr.js';
import type { Invocation } from '../../../expr/invocation.js';
import { MorselError } from '../../../types/errors.js';
import { BIGINT, DOUBLE, type SqlType } from '../../../types/sql-type.js';
import { doc } from '../../entry.js';
import { call } from '../call.js';
import { once } from '../nested/compose.js';
import { always, type ScalarFunction, type ScalarOverload, scalar } from '../scalar-function.js';

/** If no `failure` is given, a row can fail only by its size. */
function measuring(distance: TextDistance, result: SqlType, failure?: string): ScalarOverload {
  const run = (call: Invocation): void => {
    const { kernels, args, validity, count, out, scratch } = call;
    const { heap } = scratch;
    let longest = 0;
    for (const { data } of args)
      for (let row = 0; row < count; row++)
        longest = Math.max(longest, heap.get(data + row * StringViewLayout.byteLength + StringViewLayout.length));
    const work = scratch.allocate(DISTANCE_TABLE_BYTES + (longest + 2) * 16);
    kernels.clearBytes(work, DISTANCE_TABLE_BYTES);
    const failedRow = kernels.measureDistances(distance, args[0].data, args[1].data, validity, count, work, out);
    if (failure) call.check(failedRow, failure);
    if (failedRow >= 0)
      throw new MorselError('LIMIT', `Cannot compute ${call.describeRow(failedRow)}: the texts are too long`);
  };
  return { parameters: ['VARCHAR', 'VARCHAR'], result, run, canFail: failure ? always : undefined };
}

function withCutoff([left, right, least]: readonly Expr[], name: string): Expr {
  return once([call(name, [left, right]), least], (similarity, cutoff) =>
    caseWhen([
      { when: compare('>=', similarity, cutoff), result: similarity },
      { when: compare('<', similarity, cutoff), result: constantExpr(0, DOUBLE) },
    ]),
  );
}

function similarity(distance: TextDistance): ScalarOverload[] {
  return [measuring(distance, DOUBLE), { parameters: ['VARCHAR', 'VARCHAR', 'DOUBLE'], result: withCutoff }];
}

export const TEXT_DISTANCES: readonly ScalarFunction[] = [
  scalar(
    'levenshtein editdist3',
    doc(
      'The fewest bytes to insert, delete or replace to turn one text into the other.',
      "levenshtein('morsel', 'model')",
    ),
    [measuring(TextDistance.Levenshtein, BIGINT)],
  ),
  scalar(
    'damerau_levenshtein',
    doc('`levenshtein`, where swapping two neighbours is one edit.', "damerau_levenshtein('morsel', 'mrosel')"),
    [measuring(TextDistance.Damerau, BIGINT)],
  ),
  scalar(
    'hamming mismatches',
    doc('How many bytes differ between two texts of one length.', "hamming('morsel', 'mortal')"),
    [measuring(TextDistance.Hamming, BIGINT, 'the texts must be of one length, and not empty')],
  ),
  scalar(
    'jaccard',
    doc('Of the distinct bytes in either text, the share that is in both.', "jaccard('morsel', 'more')"),
    [measuring(TextDistance.Jaccard, DOUBLE, 'a text is empty')],
  ),
  scalar(
    'jaro_similarity',
    doc(
      "Jaro's similarity of the bytes, from 0 to 1. It is 0 if it is below a third argument.",
      "jaro_similarity('morsel', 'mrosel')",
    ),
    similarity(TextDistance.Jaro),
  ),
  scalar(
    'jaro_winkler_similarity',
    doc(
      '`jaro_similarity`, raised for a common start of up to four bytes.',
      "jaro_winkler_similarity('morsel', 'mrosel')",
    ),
    similarity(TextDistance.JaroWinkler),
  ),
];
