import { castTo } from '../../../expr/coercion.js';
import { caseWhen, compare } from '../../../expr/conditions.js';
import { callExpr, constantExpr, type Expr } from '../../../expr/expr.js';
import type { Invocation } from '../../../expr/invocation.js';
import { MorselError } from '../../../types/errors.js';
import { didYouMean } from '../../../types/nearest-match.js';
import { INTEGER, type SqlType, VARCHAR } from '../../../types/sql-type.js';
import { PART_NAMES, partNamed } from '../../../types/time-units.js';
import { readValue } from '../../../wasm/values.js';
import type { ScalarFunction } from '../scalar-function.js';
import { always, internalScalar } from '../scalar-function.js';

function positionOf(spelling: string, names: readonly string[], code: 'BINDER' | 'CONVERSION'): number {
  const name = partNamed(spelling);
  if (!name) throw new MorselError(code, `Unknown date part "${spelling}".${didYouMean(spelling, PART_NAMES)}`);
  if (!names.includes(name))
    throw new MorselError(code, `The date part "${spelling}" is not one of ${names.join(', ')}`);
  return names.indexOf(name);
}

/**
 * The expression for a part, which must be one of `names`. Where the part is a parameter or a column, it is a choice
 * among them all, as values of `type`.
 */
export function forPart(part: Expr, names: readonly string[], type: SqlType, build: (name: string) => Expr): Expr {
  if (part.kind === 'constant') {
    return part.value === null
      ? constantExpr(null, type)
      : build(names[positionOf(String(part.value), names, 'BINDER')]);
  }
  const position = callExpr('part among', INTEGER, [part, constantExpr(names.join(), VARCHAR)]);
  const branches = names.map((name, index) => ({
    when: compare('=', position, constantExpr(index, INTEGER)),
    result: castTo(build(name), type),
  }));
  return caseWhen(branches, undefined);
}

function findParts({ args: [parts, list], count, out, scratch: { heap } }: Invocation): void {
  const names = String(readValue(heap, list, 0)).split(',');
  for (let row = 0; row < count; row++) {
    const spelling = readValue(heap, parts, row);
    if (spelling !== null) heap.set(out + row * 4, positionOf(String(spelling), names, 'CONVERSION'));
  }
}

export const PART_LOOK_UP: readonly ScalarFunction[] = [
  internalScalar('part among', [
    { parameters: ['VARCHAR', 'VARCHAR'], result: INTEGER, run: findParts, canFail: always },
  ]),
];
