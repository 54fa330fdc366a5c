// What needs no name to be called: `json.key`, `json['key']` and `json[0]`.

import type { Invocation } from '../../expr/invocation.js';
import { jsonRoutines } from '../../expr/json/json-routines.js';
import { JSON_TYPE } from '../../types/sql-type.js';
import { internalScalar, type ScalarFunction } from '../scalar/scalar-function.js';

const run = (call: Invocation): void => jsonRoutines().subscript(call);

export const JSON_SUBSCRIPT: ScalarFunction = {
  ...internalScalar('json subscript', [
    { parameters: ['JSON', 'BIGINT'], isFirstUncast: true, result: JSON_TYPE, run },
    { parameters: ['JSON', 'VARCHAR'], isFirstUncast: true, result: JSON_TYPE, run },
  ]),
  names: ['json subscript', 'array_extract'],
};
