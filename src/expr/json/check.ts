import { INLINE_STRING_BYTES } from '../../bindings/generated.js';
import { byKernel, type Conversion } from '../conversion.js';

/** The text stays as it was written. */
export const TEXT_TO_JSON: Conversion = {
  canFail: () => true,
  canLose: () => false,
  failure: 'it is malformed',
  run: byKernel((cast, orNull) => {
    const { kernels, args, validity, count, scratch } = cast;
    const { data } = args[0];
    const stack = scratch.allocateBitmap(kernels.outOfLineBytes(data, count) + INLINE_STRING_BYTES);
    cast.out = data;
    return kernels.checkJson(data, validity, orNull, count, stack);
  }),
};
