// Unicode's case tables are too large to ship, so the kernel borrows the pages that it needs from the host.

import { CASE_PAGE_CODES, CASED_END } from '../../../bindings/generated.js';
import { VARCHAR } from '../../../types/sql-type.js';
import type { Pointer } from '../../../wasm/heap.js';
import type { Scratch } from '../../../wasm/scratch.js';
import { doc } from '../../entry.js';
import { type Run, type ScalarFunction, type ScalarOverload, scalar } from '../scalar-function.js';

// DuckDB maps one character to one, without context. JavaScript expands a few, which these two put right.
function lowerCharacter(character: string): string {
  return character === 'İ' ? 'i' : character.toLowerCase();
}

function upperCharacter(character: string): string {
  if (character === 'ß') return 'ẞ';
  const upper = character.toUpperCase();
  if (upper.length === character.length) return upper;
  // A Greek vowel with an iota below it has a capital of its own, if that composes to one character.
  const [base, ...marks] = character.normalize('NFD');
  const composed = (base.toUpperCase() + marks.join('')).normalize('NFC');
  return composed.length === 1 ? composed : character;
}

function changingCase(firstLetter: string, change: (character: string) => string): ScalarOverload[] {
  const pages: number[][] = [];
  const pageOf = (number: number): number[] =>
    Array.from(
      { length: CASE_PAGE_CODES },
      (_, index) => change(String.fromCodePoint(number * CASE_PAGE_CODES + index)).codePointAt(0) ?? 0,
    );
  const start = (home: Scratch): Run => {
    const { heap } = home;
    let table: Pointer = 0;
    return ({ kernels, args: [text], count, out, scratch }) => {
      const bytes = scratch.allocate(kernels.totalStringBytes(text.data, count) * 1.5 + 16);
      for (;;) {
        const missing = kernels.changeCase(firstLetter.charCodeAt(0), table, text.data, count, bytes, out);
        if (missing < 0) return;
        table ||= home.allocateZeroed((CASED_END / CASE_PAGE_CODES) * 4);
        pages[missing] ??= pageOf(missing);
        const page = home.allocate(CASE_PAGE_CODES * 4);
        heap.u32.set(pages[missing], page >>> 2);
        heap.set(table + missing * 4, page);
      }
    };
  };
  return [{ parameters: ['VARCHAR'], result: VARCHAR, start }];
}

export const LETTER_CASE: readonly ScalarFunction[] = [
  scalar('lower lcase', doc('In lower case.', "lower('ÉTÉ')"), changingCase('A', lowerCharacter)),
  scalar('upper ucase', doc('In upper case.', "upper('été')"), changingCase('a', upperCharacter)),
];
