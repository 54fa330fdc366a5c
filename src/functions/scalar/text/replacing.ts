import type { Invocation } from '../../../expr/invocation.js';
import { VARCHAR } from '../../../types/sql-type.js';
import { doc } from '../../entry.js';
import { onHost } from '../on-host.js';
import { type ScalarFunction, scalar } from '../scalar-function.js';

function runTranslate({ kernels, args: [text, unwanted, wanted], count, out, scratch }: Invocation): void {
  const bytes = scratch.allocate(kernels.totalStringBytes(text.data, count) * 4);
  kernels.translateStrings(text.data, unwanted.data, wanted.data, count, bytes, out);
}

function overlay(text: string, placed: string, position: bigint, length: bigint = -1n): string {
  const characters = [...text];
  const first = Number(position) - 1;
  const end = first + (length < 0n ? [...placed].length : Number(length));
  return characters.slice(0, Math.max(first, 0)).join('') + placed + characters.slice(Math.max(end, 0)).join('');
}

export const REPLACING: readonly ScalarFunction[] = [
  scalar(
    'translate',
    doc('Replaces characters by those at the same place, or drops them.', "translate('a-b.c', '-.', '+')"),
    [{ parameters: ['VARCHAR', 'VARCHAR', 'VARCHAR'], result: VARCHAR, run: runTranslate }],
  ),
  scalar(
    'overlay',
    doc(
      'Puts a text at a position, in the place of as many characters, or of the given number.',
      "overlay('morsel' PLACING 'd' FROM 3 FOR 2)",
    ),
    [
      onHost(['VARCHAR', 'VARCHAR', 'BIGINT'], VARCHAR, overlay),
      onHost(['VARCHAR', 'VARCHAR', 'BIGINT', 'BIGINT'], VARCHAR, overlay),
    ],
  ),
];
