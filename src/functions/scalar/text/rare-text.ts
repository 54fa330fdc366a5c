import type { Invocation } from '../../../expr/invocation.js';
import { VARCHAR } from '../../../types/sql-type.js';
import { decodeStrings } from '../../../wasm/decode-strings.js';
import { encodeStrings } from '../../../wasm/encode-strings.js';
import { Selection } from '../../../wasm/selection.js';
import { FlatVector } from '../../../wasm/vector.js';
import { scatterVector } from '../../../wasm/vector-operations.js';
import { doc } from '../../entry.js';
import { onHost } from '../on-host.js';
import type { ScalarFunction } from '../scalar-function.js';
import { scalar } from '../scalar-function.js';

let segmenter: Intl.Segmenter | undefined;

/** Accents stay on their letters, and the parts of an emoji together. */
function reverse(text: string): string {
  segmenter ??= new Intl.Segmenter();
  return Array.from(segmenter.segment(text), ({ segment }) => segment)
    .reverse()
    .join('');
}

/** Only the host knows where the characters beyond ASCII cluster. */
function runReverse({ kernels, args: [text], count, out, scratch }: Invocation): void {
  const bytes = scratch.allocate(kernels.totalStringBytes(text.data, count));
  const rows = scratch.allocate(count * 4);
  const left = kernels.reverseAscii(text.data, count, bytes, out, rows);
  if (left === 0) return;
  const others = decodeStrings([text.select(new Selection(rows, left, scratch)).flat()], left, scratch);
  const reversed = encodeStrings(
    others.map((other) => reverse(String(other))),
    scratch,
  );
  scatterVector(new FlatVector(VARCHAR, reversed, 0), rows, left, new FlatVector(VARCHAR, out, 0), scratch.heap);
}

function runTranslate({ kernels, args: [text, unwanted, wanted], count, out, scratch }: Invocation): void {
  const bytes = scratch.allocate(kernels.totalStringBytes(text.data, count) * 4);
  kernels.translateStrings(text.data, unwanted.data, wanted.data, count, bytes, out);
}

function stripAccents(text: string): string {
  if (!/[^\0-\x7f]/.test(text)) return text;
  return text.normalize('NFD').replace(/\p{M}/gu, '').normalize('NFC');
}

function runSlice({ kernels, args: [text, first, last], count, out }: Invocation): void {
  kernels.takeBetween(text.data, first.data, last.data, count, out);
}

export function inRadix(radix: number, bits: number = 64): (value: bigint) => string {
  return (value) => BigInt.asUintN(bits, value).toString(radix).toUpperCase();
}

export const RARE_TEXT: readonly ScalarFunction[] = [
  scalar('reverse', doc('Backwards, with accents and emoji kept whole.', "reverse('morsel')"), [
    { parameters: ['VARCHAR'], result: VARCHAR, run: runReverse },
  ]),
  scalar(
    'translate',
    doc('Replaces characters by those at the same place, or drops them.', "translate('a-b.c', '-.', '+')"),
    [{ parameters: ['VARCHAR', 'VARCHAR', 'VARCHAR'], result: VARCHAR, run: runTranslate }],
  ),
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
  scalar('bin', doc('The 64 or 128 bits in base 2.', 'bin(5)'), [
    onHost(['BIGINT'], VARCHAR, inRadix(2)),
    onHost(['HUGEINT'], VARCHAR, inRadix(2, 128)),
  ]),
];
