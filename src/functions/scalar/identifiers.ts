import type { Invocation } from '../../expr/invocation.js';
import {
  isDecimal,
  isNested,
  isSinglePrecision,
  isStruct,
  physicalOf,
  type SqlType,
  TIMESTAMPTZ,
  widthOf,
} from '../../types/sql-type.js';
import type { Pointer } from '../../wasm/heap.js';
import { unpackLists } from '../../wasm/lists.js';
import type { Scratch } from '../../wasm/scratch.js';
import { unpackStructs } from '../../wasm/structs.js';
import { FlatVector } from '../../wasm/vector.js';
import { doc } from '../entry.js';
import { UBIGINT } from './nested/compose.js';
import { failingOnHost, onHost, refuse } from './on-host.js';
import { LENIENT, type ScalarFunction, type ScalarOverload, scalar } from './scalar-function.js';

const UUID: SqlType = { name: 'UUID' };
/** The host gives at most this many random bytes at once. */
const MAX_RANDOM_BYTES = 2 ** 16;

/** DuckDB holds a DECIMAL of up to this many digits in 32 bits, and hashes those bits. */
const MAX_SINGLE_DIGITS = 9;

/** The fields of a struct count as columns. */
function columnsOf(vector: FlatVector, count: number, scratch: Scratch): FlatVector[] {
  return isStruct(vector.type)
    ? unpackStructs(vector, count, scratch).flatMap((field) => columnsOf(field, count, scratch))
    : [vector];
}

/** The values of `hash`, as UBIGINTs. */
export function hashesOf(vectors: readonly FlatVector[], count: number, scratch: Scratch): Pointer {
  const { kernels } = scratch.heap;
  const hashes = scratch.allocateZeroed(count * widthOf(UBIGINT));
  for (const [position, column] of vectors.flatMap((vector) => columnsOf(vector, count, scratch)).entries()) {
    const { type, data, validity } = column;
    if (isNested(type)) {
      const { offsets, elements, elementCount } = unpackLists(column, count, scratch);
      kernels.addListsToSqlHashes(offsets, hashesOf([elements], elementCount, scratch), position === 0, count, hashes);
    } else {
      const isSingle = isSinglePrecision(type) || (isDecimal(type) && type.precision <= MAX_SINGLE_DIGITS);
      kernels.addToSqlHashes(physicalOf(type), isSingle, data, validity, count, hashes);
    }
  }
  return hashes;
}

function runHash(call: Invocation): void {
  call.give(new FlatVector(UBIGINT, hashesOf(call.args, call.count, call.scratch), 0));
}

/** A vector holds a UUID's bytes from the last to the first, and its first bit flipped. */
function generating(version: 4 | 7): ScalarOverload[] {
  const run = ({ count, out, scratch }: Invocation): void => {
    const bytes = new Uint8Array(count * 16);
    for (let at = 0; at < bytes.length; at += MAX_RANDOM_BYTES)
      crypto.getRandomValues(bytes.subarray(at, at + MAX_RANDOM_BYTES));
    const view = new DataView(bytes.buffer);
    const now = Date.now();
    for (let at = 0; at < bytes.length; at += 16) {
      bytes[at + 7] = (bytes[at + 7] & 0x3f) | 0x80;
      bytes[at + 9] = (bytes[at + 9] & 0x0f) | (version << 4);
      if (version === 4) continue;
      view.setUint32(at + 10, now, true);
      view.setUint16(at + 14, (now / 2 ** 32) ^ 0x8000, true);
    }
    scratch.heap.u8.set(bytes, out);
  };
  return [{ parameters: [], result: UUID, run }];
}

function versionOf(uuid: bigint): bigint {
  return (uuid >> 76n) & 15n;
}

function timeOf(uuid: bigint): bigint {
  return versionOf(uuid) === 7n ? ((uuid >> 80n) + 2n ** 47n) * 1000n : refuse('its version is not 7');
}

export const IDENTIFIERS: readonly ScalarFunction[] = [
  scalar(
    'hash',
    doc(
      "64 bits from any values, NULLs too. It is not fit for secrets. It is DuckDB's, but for an INTERVAL, a BIT or a UHUGEINT.",
      "hash('morsel', 1)",
    ),
    [{ parameters: ['ANY'], isVariadic: true, result: UBIGINT, run: runHash }],
    LENIENT,
  ),
  scalar(
    'uuid uuidv4 gen_random_uuid',
    doc("A UUID of version 4, from the host's secure random numbers.", 'length(uuid()::VARCHAR)'),
    generating(4),
    { isVolatile: true },
  ),
  scalar(
    'uuidv7',
    doc('A UUID of version 7, which begins with the time in milliseconds.', 'length(uuidv7()::VARCHAR)'),
    generating(7),
    { isVolatile: true },
  ),
  scalar(
    'uuid_extract_version',
    doc('The version of a UUID.', "uuid_extract_version('018f3a2b-7c00-7000-8000-000000000000')"),
    [onHost(['UUID'], { name: 'UINTEGER' }, versionOf)],
  ),
  scalar(
    'uuid_extract_timestamp',
    doc('The time in a UUID of version 7.', "uuid_extract_timestamp('018f3a2b-7c00-7000-8000-000000000000')"),
    [failingOnHost(['UUID'], TIMESTAMPTZ, timeOf)],
  ),
];
