import { callExpr, type Expr } from '../../expr/expr.js';
import type { Invocation } from '../../expr/invocation.js';
import { BIGINT, collationOf, isText } from '../../types/sql-type.js';
import { internalScalar, type ScalarFunction } from './scalar-function.js';

const NAME = 'fingerprint of';

function run({ kernels, args: [texts], validity, count, out }: Invocation): void {
  kernels.fingerprintStrings(texts.data, validity, count, out);
}

export const FINGERPRINT: ScalarFunction = internalScalar(NAME, [{ parameters: ['VARCHAR'], result: BIGINT, run }]);

/** A hash in the place of a text that is only told from others. It is computed once for each entry of a dictionary. */
export function fingerprinted(value: Expr): Expr {
  return isText(value.type) && !collationOf(value.type) ? callExpr(NAME, BIGINT, [value]) : value;
}
