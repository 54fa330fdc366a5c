import type { Invocation } from '../../../expr/invocation.js';
import { VARCHAR } from '../../../types/sql-type.js';
import { doc } from '../../entry.js';
import { onHost } from '../on-host.js';
import type { ScalarFunction } from '../scalar-function.js';
import { scalar } from '../scalar-function.js';

function stripAccents(text: string): string {
  if (!/[^\0-\x7f]/.test(text)) return text;
  return text.normalize('NFD').replace(/\p{M}/gu, '').normalize('NFC');
}

function runSlice({ kernels, args: [text, first, last], count, out }: Invocation): void {
  kernels.takeBetween(text.data, first.data, last.data, count, out);
}

export const RARE_TEXT: readonly ScalarFunction[] = [
  scalar(
    'array_slice list_slice',
    doc('From one position to another. Also `text[from:to]`.', "array_slice('morsel', 2, -2)"),
    [{ parameters: ['VARCHAR', 'BIGINT', 'BIGINT'], result: VARCHAR, run: runSlice }],
  ),
  scalar('strip_accents', doc('Without combining marks.', "strip_accents('crème')"), [
    onHost(['VARCHAR'], VARCHAR, stripAccents),
  ]),
  scalar('nfc_normalize', doc("In Unicode's composed form.", "length(nfc_normalize('e' || chr(769)))"), [
    onHost(['VARCHAR'], VARCHAR, (text: string) => text.normalize()),
  ]),
];
