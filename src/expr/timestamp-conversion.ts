import { fractionDigitsOf, hasNanoseconds } from '../types/sql-type.js';
import { byKernel, type Conversion } from './conversion.js';

/** Between timestamps of different units. Only nanoseconds have less range than the others. */
export const RESCALE_TIMESTAMPS: Conversion = {
  canFail: (_, to) => hasNanoseconds(to),
  canLose: (from, to) => fractionDigitsOf(to) < fractionDigitsOf(from),
  failure: 'it is out of range',
  run: byKernel(({ kernels, args: [{ type: from, data }], type, validity, count, out }, orNull) =>
    kernels.rescaleTimestamps(fractionDigitsOf(type) - fractionDigitsOf(from), data, validity, orNull, count, out),
  ),
};
