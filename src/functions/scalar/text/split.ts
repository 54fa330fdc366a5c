import type { Invocation } from '../../../expr/invocation.js';
import { listOf } from '../../../types/nested-type.js';
import { VARCHAR, widthOf } from '../../../types/sql-type.js';
import { allocateOffsets, checkElementCount, packLists } from '../../../wasm/lists.js';
import { FlatVector } from '../../../wasm/vector.js';
import { doc } from '../../entry.js';
import { LENIENT, type ScalarFunction, scalar } from '../scalar-function.js';

function runSplit(call: Invocation): void {
  const { kernels, type, args, count, scratch } = call;
  const [text, separator] = args;
  const offsets = allocateOffsets(count, scratch);
  const split = (out: number): number =>
    kernels.splitStrings(text.data, text.validity, separator.data, separator.validity, count, offsets, out);
  const elementCount = checkElementCount(split(0));
  const elements = new FlatVector(VARCHAR, scratch.allocate(elementCount * widthOf(VARCHAR)), 0);
  split(elements.data);
  call.give(packLists(type, { offsets, count, elementCount, elements }, text.validity, scratch));
}

export const SPLIT_FUNCTIONS: readonly ScalarFunction[] = [
  scalar(
    'string_split str_split string_to_array split',
    doc('The parts between separators, as a list.', "string_split('a,b,c', ',')"),
    [{ parameters: ['VARCHAR', 'VARCHAR'], result: listOf(VARCHAR), run: runSplit }],
    LENIENT,
  ),
];
