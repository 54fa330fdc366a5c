import { JoiningLayout, StringViewLayout } from '../../bindings/generated.js';
import { VARCHAR } from '../../types/sql-type.js';
import type { Steps } from '../../types/steps.js';
import { bitmapBytes } from '../../wasm/scratch.js';
import { vectorOf } from '../../wasm/values.js';
import { doc } from '../entry.js';
import type { AggregateFunction, AggregateOverload, StateUse } from './aggregate-function.js';
import { aggregate } from './aggregate-function.js';
import { ANY, castParameter, oneOf } from './parameters.js';
import type { Reading } from './state.js';
import { VALUE_LIST, withElements } from './value-lists.js';

const DEFAULT_SEPARATOR = ',';

/** Copying this many takes well under a millisecond. */
const STRINGS_PER_STEP = 2 ** 13;

function readJoined(reading: Reading): Steps {
  const { kernels, scratch, option = DEFAULT_SEPARATOR, count, counts, out, validity } = reading;
  if (option === null) kernels.clearBytes(validity, bitmapBytes(count));
  const separator = vectorOf(scratch, VARCHAR, [option]).data;
  return withElements(reading, function* (views, total) {
    let bytes = total * kernels.totalLength(separator, 1);
    for (let first = 0; first < total; first += STRINGS_PER_STEP) {
      if (first > 0) yield;
      bytes += kernels.totalLength(
        views + first * StringViewLayout.byteLength,
        Math.min(STRINGS_PER_STEP, total - first),
      );
    }
    const text = scratch.allocate(bytes);
    const job = scratch.allocateZeroed(JoiningLayout.byteLength);
    while (!kernels.joinStrings(job, views, counts, count, separator, text, out, STRINGS_PER_STEP)) yield;
  });
}

const JOINED_STRINGS: StateUse = { accumulator: () => VALUE_LIST, read: readJoined, separator: DEFAULT_SEPARATOR };
const AS_TEXT = castParameter(ANY, VARCHAR);
const JOINING: AggregateOverload = { parameters: [AS_TEXT], state: JOINED_STRINGS, order: 'serial' };

export const STRING_AGG: readonly AggregateFunction[] = [
  aggregate(
    'string_agg group_concat listagg',
    doc('The values as text, joined by a constant separator or a comma.', "string_agg(s, '-' ORDER BY x DESC)"),
    [JOINING, { ...JOINING, parameters: [AS_TEXT, { ...oneOf('VARCHAR'), isOption: true }] }],
  ),
];
