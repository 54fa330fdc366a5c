import { RealFunction } from '../../../bindings/generated.js';
import { doc } from '../../entry.js';
import type { ScalarFunction } from '../scalar-function.js';
import { scalar } from '../scalar-function.js';

import { real } from './math.js';

export const HYPERBOLIC: readonly ScalarFunction[] = [
  scalar('sinh', doc('The hyperbolic sine.', 'sinh(0)'), real(RealFunction.Sinh)),
  scalar('cosh', doc('The hyperbolic cosine.', 'cosh(0)'), real(RealFunction.Cosh)),
  scalar('tanh', doc('The hyperbolic tangent.', 'tanh(0)'), real(RealFunction.Tanh)),
  scalar('asinh', doc('The inverse hyperbolic sine.', 'asinh(0)'), real(RealFunction.Asinh)),
  scalar('acosh', doc('The inverse hyperbolic cosine.', 'acosh(0)'), real(RealFunction.Acosh)),
  scalar('atanh', doc('The inverse hyperbolic tangent.', 'atanh(0)'), real(RealFunction.Atanh)),
];
