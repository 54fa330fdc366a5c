import { VARCHAR } from '../../types/sql-type.js';
import { onHost } from './on-host.js';
import type { FunctionGroup } from './overload.js';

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

function inRadix(radix: number): (value: bigint) => string {
  return (value) => BigInt.asUintN(64, value).toString(radix).toUpperCase();
}

export const RARE_TEXT: FunctionGroup = {
  reverse: [onHost(['VARCHAR'], VARCHAR, reverse)],
  translate: [onHost(['VARCHAR', 'VARCHAR', 'VARCHAR'], VARCHAR, translate)],
  array_slice: [onHost(['VARCHAR', 'BIGINT', 'BIGINT'], VARCHAR, slice)],
  strip_accents: [onHost(['VARCHAR'], VARCHAR, stripAccents)],
  nfc_normalize: [onHost(['VARCHAR'], VARCHAR, (text: string) => text.normalize())],
  regexp_escape: [onHost(['VARCHAR'], VARCHAR, (text: string) => text.replace(/[^\w\x80-\uffff]/g, '\\$&'))],
  hex: [onHost(['BIGINT'], VARCHAR, inRadix(16))],
  bin: [onHost(['BIGINT'], VARCHAR, inRadix(2))],
};
