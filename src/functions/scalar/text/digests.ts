import { DIGEST_WORK_BYTES, Digest, StringViewLayout } from '../../../bindings/generated.js';
import type { Invocation } from '../../../expr/invocation.js';
import { type SqlType, UHUGEINT, VARCHAR } from '../../../types/sql-type.js';
import type { Pointer } from '../../../wasm/heap.js';
import { doc } from '../../entry.js';
import { UBIGINT } from '../nested/compose.js';
import type { Run } from '../scalar-function.js';
import { type ScalarFunction, type ScalarOverload, scalar } from '../scalar-function.js';
import { writeHex } from './encodings.js';

interface Algorithm {
  readonly digest: Digest;
  readonly bytes: number;
  /** The digest's constants as the kernel takes them, worked out from their definitions. */
  readonly constants: Uint32Array;
}

const sequence = (length: number): number[] => Array.from({ length }, (_, index) => index);
const PRIMES = sequence(312).filter((n) => n > 1 && sequence(18).every((by) => by < 2 || by === n || n % by > 0));
const COUNTING = [0x67452301, 0xefcdab89, 0x98badcfe, 0x10325476];

const MD5_ROUNDS = [
  { rotations: [7, 12, 17, 22], firstWord: 0, stride: 1 },
  { rotations: [5, 9, 14, 20], firstWord: 1, stride: 5 },
  { rotations: [4, 11, 16, 23], firstWord: 5, stride: 3 },
  { rotations: [6, 10, 15, 21], firstWord: 0, stride: 7 },
];

function md5Step(step: number): number[] {
  const { rotations, firstWord, stride } = MD5_ROUNDS[step >> 4];
  return [Math.abs(Math.sin(step + 1)) * 2 ** 32, rotations[step % 4], ((firstWord + stride * step) % 16) * 16];
}

// The array keeps the 32 bits before the point.
const MD5: Algorithm = {
  digest: Digest.Md5,
  bytes: 16,
  constants: new Uint32Array([...COUNTING, ...sequence(64).flatMap(md5Step)]),
};
const SHA1: Algorithm = {
  digest: Digest.Sha1,
  bytes: 20,
  constants: new Uint32Array([
    ...COUNTING,
    0xc3d2e1f0,
    ...[2, 3, 5, 10].flatMap((n) => Array(20).fill(Math.sqrt(n) * 2 ** 30)),
  ]),
};
const SHA256: Algorithm = {
  digest: Digest.Sha256,
  bytes: 32,
  constants: new Uint32Array(
    [...PRIMES.slice(0, 8).map(Math.sqrt), ...PRIMES.map(Math.cbrt)].map((root) => root * 2 ** 32),
  ),
};

/** The digests lie side by side at `bytes`. */
function digestsOf(
  algorithm: Algorithm,
  { kernels, args, count, scratch }: Invocation,
): Record<'bytes' | 'views', Pointer> {
  const constants = scratch.allocate(algorithm.constants.byteLength);
  scratch.heap.u32.set(algorithm.constants, constants >>> 2);
  const work = scratch.allocate(DIGEST_WORK_BYTES);
  const bytes = scratch.allocate(count * algorithm.bytes);
  const views = scratch.allocate(count * StringViewLayout.byteLength);
  kernels.digestStrings(algorithm.digest, algorithm.bytes, constants, work, args[0].data, count, bytes, views);
  return { bytes, views };
}

function ofTextOrBlob(result: SqlType, run: Run): ScalarOverload[] {
  return [
    { parameters: ['VARCHAR'], result, run },
    { parameters: ['BLOB'], result, run },
  ];
}

function inHex(algorithm: Algorithm): ScalarOverload[] {
  return ofTextOrBlob(VARCHAR, (call) => writeHex('a', digestsOf(algorithm, call).views, call));
}

function halfOfMd5(offset: number): ScalarOverload[] {
  return ofTextOrBlob(UBIGINT, (call) => {
    const { kernels, count, out } = call;
    kernels.clearBytes(out, count * 16);
    kernels.copyFields(8, digestsOf(MD5, call).bytes + offset, MD5.bytes, count, out, 16);
  });
}

function runMd5Number(call: Invocation): void {
  const { kernels, count, out, scratch } = call;
  kernels.copyBytes(out, digestsOf(MD5, call).bytes, count * MD5.bytes);
  // A vector holds a UHUGEINT with its top bit flipped.
  for (let row = 1; row <= count; row++) scratch.heap.u8[out + row * MD5.bytes - 1] ^= 0x80;
}

export const DIGESTS: readonly ScalarFunction[] = [
  scalar('md5', doc('The MD5 digest, in hexadecimal.', "md5('morsel')"), inHex(MD5)),
  scalar('md5_number', doc('That digest as a UHUGEINT.', "md5_number('morsel')"), ofTextOrBlob(UHUGEINT, runMd5Number)),
  scalar(
    'md5_number_lower',
    doc('The last 8 bytes of that digest, as a number.', "md5_number_lower('morsel')"),
    halfOfMd5(8),
  ),
  scalar('md5_number_upper', doc('Its first 8 bytes, as a number.', "md5_number_upper('morsel')"), halfOfMd5(0)),
  scalar('sha1', doc('The SHA-1 digest, in hexadecimal.', "sha1('morsel')"), inHex(SHA1)),
  scalar('sha256', doc('The SHA-256 digest, in hexadecimal.', "left(sha256('morsel'), 32)"), inHex(SHA256)),
];
