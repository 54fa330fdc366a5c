import { doc } from './entry.js';
import { call } from './scalar/call.js';
import type { SelectStep } from './select-steps.js';
import { whole } from './table/series.js';

/** The steps that load on first use. Each is the `unnest` of a list. */
export const LIBRARY_STEPS: readonly SelectStep[] = [
  {
    kind: 'step',
    step: 'unnest',
    names: ['generate_subscripts'],
    doc: doc('A row for each position of a list, or of a dimension of an array.', 'generate_subscripts([4, 5], 1)'),
    signatures: ['list, dimension'],
    listOf: (args) => call('generate_series', [whole(1), call('array_length', args)]),
  },
  {
    kind: 'step',
    step: 'unnest',
    names: ['regexp_split_to_table'],
    doc: doc('A row for each part that `regexp_split_to_array` gives.', "regexp_split_to_table('a1b', '\\d')"),
    signatures: ['text, pattern'],
    listOf: (args) => call('regexp_split_to_array', args),
  },
];
