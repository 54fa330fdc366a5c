// Bytes and numbers as text, and back.

import { StringViewLayout } from '../../../bindings/generated.js';
import { castTo } from '../../../expr/coercion.js';
import { callExpr, constantExpr, type Expr } from '../../../expr/expr.js';
import type { Invocation } from '../../../expr/invocation.js';
import { isTextLiteral } from '../../../expr/literals.js';
import { bitsOfBlob, blobOfBits } from '../../../types/bits.js';
import { BIGINT, BLOB, VARCHAR } from '../../../types/sql-type.js';
import { bytesOfBlob } from '../../../types/value.js';
import type { Pointer } from '../../../wasm/heap.js';
import { doc } from '../../entry.js';
import { call } from '../call.js';
import { failingOnHost, onHost, refuse } from '../on-host.js';
import { always, type ScalarFunction, type ScalarOverload, scalar } from '../scalar-function.js';

const decoder = new TextDecoder('utf-8', { ignoreBOM: true });
/** Matches, in a BLOB, a UTF-8 character of several bytes, or else a bad byte. */
const BEYOND_ASCII =
  /((?:[\xc2-\xdf]|\xe0[\xa0-\xbf]|\xed[\x80-\x9f]|(?:[\xe1-\xec\xee\xef]|\xf0[\x90-\xbf]|[\xf1-\xf3][\x80-\xbf]|\xf4[\x80-\x8f])[\x80-\xbf])[\x80-\xbf])|[\x80-\xff]/g;
const MAX_BASE_DIGITS = 64;

function relabel({ kernels, args, count, out }: Invocation): void {
  kernels.copyBytes(out, args[0].data, count * StringViewLayout.byteLength);
}

function decode(call: Invocation): void {
  const { kernels, args, validity, count } = call;
  call.check(kernels.findMalformedString(args[0].data, validity, count), 'the bytes are not UTF-8');
  relabel(call);
}

function decodeLoosely(blob: string, remedy: string): string {
  const mode = remedy.toLowerCase();
  if (!['strict', 'replace', 'ignore'].includes(mode))
    refuse("the second argument must be 'strict', 'replace' or 'ignore'");
  const mend = (): string => (mode === 'strict' ? refuse('the bytes are not UTF-8') : mode === 'replace' ? '?' : '');
  return decoder.decode(bytesOfBlob(blob.replace(BEYOND_ASCII, (_, character?: string) => character ?? mend())));
}

/** Makes the call's result from the bytes of the strings. */
export function writeHex(ten: 'a' | 'A', views: Pointer, { kernels, count, out, scratch }: Invocation): void {
  const bytes = scratch.allocate(kernels.totalStringBytes(views, count) * 2 + 16);
  kernels.hexOfStrings(ten.charCodeAt(0), views, count, bytes, out);
}

function runHex(call: Invocation): void {
  writeHex('A', call.args[0].data, call);
}

function ofIntegers(radix: number): ScalarOverload[] {
  const inRadix = (bits: number) => (value: bigint) => BigInt.asUintN(bits, value).toString(radix).toUpperCase();
  return [
    onHost(['BIGINT'], VARCHAR, inRadix(64)),
    onHost(['HUGEINT'], VARCHAR, inRadix(128)),
    onHost(['UHUGEINT'], VARCHAR, inRadix(128)),
  ];
}

function unhex(digits: string): string {
  if (/[^0-9a-f]/i.test(digits)) refuse('a character is no hexadecimal digit');
  return (digits.length % 2 ? `0${digits}` : digits).replace(/../g, byteOfHex);
}

function byteOfHex(pair: string): string {
  return String.fromCharCode(Number.parseInt(pair, 16));
}

function unbin(digits: string): string {
  return /[^01]/.test(digits) ? refuse('a character is no binary digit') : blobOfBits(digits);
}

function fromBase64(text: string): string {
  return text.length % 4 > 0 || !/^[A-Za-z0-9+/]*={0,2}$/.test(text) ? refuse('it is not Base64') : atob(text);
}

function toBase(value: bigint, radix: number, length: number = 0): string {
  if (value < 0n) refuse('the number is negative');
  if (radix < 2 || radix > 36) refuse('the base must be from 2 to 36');
  if (length < 0 || length > MAX_BASE_DIGITS) refuse(`the length must be from 0 to ${MAX_BASE_DIGITS}`);
  return value.toString(radix).toUpperCase().padStart(length, '0');
}

function urlEncode(text: string): string {
  return encodeURIComponent(text).replace(/[!'()*]/g, (mark) => `%${mark.charCodeAt(0).toString(16).toUpperCase()}`);
}

function urlDecode(text: string): string {
  if (!text.includes('%')) return text;
  try {
    return decodeURIComponent(text.replace(/%(?![0-9a-f]{2})/gi, '%25'));
  } catch {
    return refuse('the bytes are not UTF-8');
  }
}

const whole = (value: bigint): Expr => constantExpr(value, BIGINT);
const encoded = (text: Expr): Expr => callExpr('encode', BLOB, [text]);

export const ENCODINGS: readonly ScalarFunction[] = [
  scalar('octet_length', doc('The bytes of a BLOB, or those that a BIT would fill.', "octet_length(encode('é'))"), [
    {
      parameters: ['BLOB'],
      result: BIGINT,
      run: ({ kernels, args, count, out }) => kernels.measureStrings(false, args[0].data, count, out),
    },
    { parameters: ['BIT'], result: (args) => call('//', [call('+', [call('length', args), whole(7n)]), whole(8n)]) },
    {
      parameters: ['VARCHAR'],
      result: ([text], name) => call(name, [isTextLiteral(text) ? castTo(text, BLOB) : encoded(text)]),
    },
  ]),
  scalar('bit_length', doc('The bits of a text in UTF-8, or of a BIT.', "bit_length('né')"), [
    { parameters: ['VARCHAR'], result: (args) => call('*', [call('strlen', args), whole(8n)]) },
    { parameters: ['BIT'], result: (args) => call('length', args) },
  ]),
  scalar('encode', doc('Its UTF-8, as a BLOB.', "encode('é')::VARCHAR"), [
    { parameters: ['VARCHAR'], result: BLOB, run: relabel },
  ]),
  scalar(
    'decode',
    doc(
      "The text of a BLOB, which must be UTF-8. With `'replace'` bad bytes become `?`, and with `'ignore'` nothing.",
      "decode('\\xC3\\xA9'::BLOB)",
    ),
    [
      { parameters: ['BLOB'], result: VARCHAR, run: decode, canFail: always },
      failingOnHost(['BLOB', 'VARCHAR'], VARCHAR, decodeLoosely),
    ],
  ),
  scalar(
    'hex to_hex',
    doc('The bytes of a BLOB or a text, or the 64 or 128 bits of an integer, in base 16.', 'hex(255)'),
    [
      { parameters: ['BLOB'], result: VARCHAR, run: runHex },
      { parameters: ['VARCHAR'], result: VARCHAR, run: runHex },
      ...ofIntegers(16),
    ],
  ),
  scalar('unhex from_hex', doc('The BLOB that has these digits in base 16.', "unhex('6D6F')"), [
    failingOnHost(['VARCHAR'], BLOB, unhex),
  ]),
  scalar('bin to_binary', doc('`hex`, in base 2.', 'bin(5)'), [
    onHost(['BLOB'], VARCHAR, bitsOfBlob),
    { parameters: ['VARCHAR'], result: ([text], name) => call(name, [encoded(text)]) },
    ...ofIntegers(2),
  ]),
  scalar('unbin from_binary', doc('The BLOB that has these digits in base 2.', "unbin('1101101')"), [
    failingOnHost(['VARCHAR'], BLOB, unbin),
  ]),
  scalar(
    'to_base',
    doc('A number that is not negative, in a base up to 36. Zeros may fill it to a length.', 'to_base(1295, 36, 4)'),
    [
      failingOnHost(['BIGINT', 'INTEGER'], VARCHAR, toBase),
      failingOnHost(['BIGINT', 'INTEGER', 'INTEGER'], VARCHAR, toBase),
    ],
  ),
  scalar('base64 to_base64', doc('A BLOB in Base64.', "base64(encode('morsel'))"), [
    onHost(['BLOB'], VARCHAR, (blob: string) => btoa(blob)),
  ]),
  scalar('from_base64', doc('The BLOB that a text in Base64 stands for.', "from_base64('bW9yc2Vs')"), [
    failingOnHost(['VARCHAR'], BLOB, fromBase64),
  ]),
  scalar('url_encode', doc('Escapes all but ASCII letters, digits and `-._~` with `%`.', "url_encode('a b/é')"), [
    onHost(['VARCHAR'], VARCHAR, urlEncode),
  ]),
  scalar('url_decode', doc('Undoes those escapes. A `+` stays.', "url_decode('a%20b%2F%C3%A9')"), [
    failingOnHost(['VARCHAR'], VARCHAR, urlDecode),
  ]),
];
