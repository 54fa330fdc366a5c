import { VARCHAR } from '../../../types/sql-type.js';
import { doc } from '../../entry.js';
import { onHost } from '../on-host.js';
import type { ScalarFunction } from '../scalar-function.js';
import { scalar } from '../scalar-function.js';

let segmenter: Intl.Segmenter | undefined;

/** Accents stay on their letters, and the parts of an emoji together. */
function reverse(text: string): string {
  if (!/[^\0-\x7f]/.test(text)) return [...text].reverse().join('');
  segmenter ??= new Intl.Segmenter();
  return Array.from(segmenter.segment(text), ({ segment }) => segment)
    .reverse()
    .join('');
}

function translate(text: string, from: string, to: string): string {
  const [unwanted, wanted] = [[...from], [...to]];
  return Array.from(text, (character) => {
    const position = unwanted.indexOf(character);
    return position < 0 ? character : (wanted[position] ?? '');
  }).join('');
}

function stripAccents(text: string): string {
  return text.normalize('NFD').replace(/\p{M}/gu, '').normalize('NFC');
}

function slice(text: string, first: bigint, last: bigint): string {
  const start = Number(first > 0n ? first - 1n : first);
  return [...text].slice(start, last < 0n ? Number(last + 1n) || undefined : Number(last)).join('');
}

export function inRadix(radix: number): (value: bigint) => string {
  return (value) => BigInt.asUintN(64, value).toString(radix).toUpperCase();
}

export const RARE_TEXT: readonly ScalarFunction[] = [
  scalar('reverse', doc('Backwards, with accents and emoji kept whole.', "reverse('morsel')"), [
    onHost(['VARCHAR'], VARCHAR, reverse),
  ]),
  scalar(
    'translate',
    doc('Replaces characters by those at the same place, or drops them.', "translate('a-b.c', '-.', '+')"),
    [onHost(['VARCHAR', 'VARCHAR', 'VARCHAR'], VARCHAR, translate)],
  ),
  scalar('array_slice', doc('From one position to another. Also `text[from:to]`.', "array_slice('morsel', 2, -2)"), [
    onHost(['VARCHAR', 'BIGINT', 'BIGINT'], VARCHAR, slice),
  ]),
  scalar('strip_accents', doc('Without combining marks.', "strip_accents('crème')"), [
    onHost(['VARCHAR'], VARCHAR, stripAccents),
  ]),
  scalar('nfc_normalize', doc("In Unicode's composed form.", "length(nfc_normalize('e' || chr(769)))"), [
    onHost(['VARCHAR'], VARCHAR, (text: string) => text.normalize()),
  ]),
  scalar('bin', doc('The 64 bits in base 2.', 'bin(5)'), [onHost(['BIGINT'], VARCHAR, inRadix(2))]),
];
