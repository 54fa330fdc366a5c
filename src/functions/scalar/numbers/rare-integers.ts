import { IntegerFunction } from '../../../bindings/generated.js';
import { formatOf } from '../../../expr/exact-type.js';
import { BIGINT, HUGEINT, TINYINT } from '../../../types/sql-type.js';
import { doc } from '../../entry.js';
import { COUNT_BITS } from '../bits/operators.js';
import type { ScalarFunction } from '../scalar-function.js';
import { INTEGER_TYPES, type ScalarOverload, scalar } from '../scalar-function.js';

import { combining, OVERFLOW } from './integers.js';

export const RARE_INTEGER_FUNCTIONS: readonly ScalarFunction[] = [
  scalar('bit_count', doc('How many bits are set.', 'bit_count(7)'), [
    ...INTEGER_TYPES.map(
      (type): ScalarOverload => ({
        parameters: [type.name],
        result: TINYINT,
        run: ({ kernels, args, count, out }) => kernels.countSetBits(formatOf(type), args[0].data, count, out),
      }),
    ),
    COUNT_BITS,
  ]),
  scalar(
    'gcd greatest_common_divisor',
    doc('The greatest common divisor.', 'gcd(12, 18)'),
    combining(IntegerFunction.Gcd, [BIGINT, HUGEINT], OVERFLOW),
  ),
  scalar(
    'lcm least_common_multiple',
    doc('The least common multiple.', 'lcm(12, 18)'),
    combining(IntegerFunction.Lcm, [BIGINT, HUGEINT], OVERFLOW),
  ),
];
