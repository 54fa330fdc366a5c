// All that the binder needs to make typed expressions. Errors are `BINDER` errors without a position.

export { call } from './call.js';
export { canFail } from './can-fail.js';
export { castTo, unify } from './coercion.js';
export { asCondition, type CaseBranch, caseWhen, compare, conjunction, inList, isNull, not } from './conditions.js';
export { describeExpr } from './describe.js';
export { intervalLiteral } from './functions/intervals.js';
export { numberLiteral } from './literals.js';
