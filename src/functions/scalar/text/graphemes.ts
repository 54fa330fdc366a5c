// A grapheme is what a reader takes for one character: a letter with its accents, or all the parts of an emoji.

import type { Invocation } from '../../../expr/invocation.js';
import { BIGINT, VARCHAR } from '../../../types/sql-type.js';
import { decodeStrings } from '../../../wasm/decode-strings.js';
import { encodeStrings } from '../../../wasm/encode-strings.js';
import { Selection } from '../../../wasm/selection.js';
import { FlatVector } from '../../../wasm/vector.js';
import { scatterVector } from '../../../wasm/vector-operations.js';
import { doc } from '../../entry.js';
import { failingOnHost, onHost, refuse } from '../on-host.js';
import { type ScalarFunction, scalar } from '../scalar-function.js';

/** The host takes quadratic time over one text, so it gets a long one in pieces. */
const PIECE_UNITS = 256;
/** Positions and lengths are limited as those of `substring` are. */
const MAX_SLICE = 2 ** 32 - 1;

let segmenter: Intl.Segmenter | undefined;

/** As in DuckDB, each character counts in a text that is all ASCII, even those of CR LF. */
function graphemesOf(text: string): string[] {
  if (!/[^\0-\x7f]/.test(text)) return text.split('');
  segmenter ??= new Intl.Segmenter();
  const graphemes: string[] = [];
  for (let at = 0, open = ''; at < text.length; ) {
    let end = at + Math.max(PIECE_UNITS, open.length);
    if ((text.codePointAt(end - 1) ?? 0) > 0xffff) end++;
    for (const { segment } of segmenter.segment(open + text.slice(at, end))) graphemes.push(segment);
    at = end;
    if (at < text.length) open = graphemes.pop() as string;
  }
  return graphemes;
}

/** Only the host knows where the characters beyond ASCII cluster. */
function runReverse({ kernels, args: [text], count, out, scratch }: Invocation): void {
  const bytes = scratch.allocate(kernels.totalStringBytes(text.data, count));
  const rows = scratch.allocate(count * 4);
  const left = kernels.reverseAscii(text.data, count, bytes, out, rows);
  if (left === 0) return;
  const others = decodeStrings([text.select(new Selection(rows, left, scratch)).flat()], left, scratch);
  const reversed = encodeStrings(
    others.map((other) => graphemesOf(String(other)).reverse().join('')),
    scratch,
  );
  scatterVector(new FlatVector(VARCHAR, reversed, 0), rows, left, new FlatVector(VARCHAR, out, 0), scratch.heap);
}

function substring(text: string, from: bigint, amount?: bigint): string {
  const [position, length] = [Number(from), Number(amount ?? MAX_SLICE)];
  if (Math.max(Math.abs(position), Math.abs(length)) > MAX_SLICE) refuse('a position or a length is out of range');
  const graphemes = graphemesOf(text);
  const anchor = position < 0 ? position + graphemes.length : position - 1;
  const [first, end] = [Math.min(length, 0), Math.max(length, 0)].map((offset) => Math.max(anchor + offset, 0));
  return graphemes.slice(first, end).join('');
}

export const GRAPHEMES: readonly ScalarFunction[] = [
  scalar('reverse', doc('Backwards, with accents and emoji kept whole.', "reverse('morsel')"), [
    { parameters: ['VARCHAR'], result: VARCHAR, run: runReverse },
  ]),
  scalar(
    'length_grapheme',
    doc(
      'The number of graphemes: a letter with its accents is one, and so is an emoji.',
      "length_grapheme('e' || chr(769))",
    ),
    [onHost(['VARCHAR'], BIGINT, (text: string) => BigInt(graphemesOf(text).length))],
  ),
  scalar('left_grapheme', doc('`left`, by graphemes.', "left_grapheme('👍🏽👍🏿', 1)"), [
    onHost(['VARCHAR', 'BIGINT'], VARCHAR, (text: string, n: bigint) => graphemesOf(text).slice(0, Number(n)).join('')),
  ]),
  scalar('right_grapheme', doc('`right`, by graphemes.', "right_grapheme('👍🏽👍🏿', 1)"), [
    onHost(['VARCHAR', 'BIGINT'], VARCHAR, (text: string, n: bigint) =>
      n ? graphemesOf(text).slice(Number(-n)).join('') : '',
    ),
  ]),
  scalar('substring_grapheme', doc('`substring`, by graphemes.', "substring_grapheme('a👍🏽b', 2, 1)"), [
    failingOnHost(['VARCHAR', 'BIGINT'], VARCHAR, substring),
    failingOnHost(['VARCHAR', 'BIGINT', 'BIGINT'], VARCHAR, substring),
  ]),
];
