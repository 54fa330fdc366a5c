import { callExpr, type Expr } from '../../expr/expr.js';
import type { Invocation } from '../../expr/invocation.js';
import { equalityKey } from '../../expr/ordering.js';
import { isSinglePrecision, physicalOf, type SqlType, TIMESTAMPTZ } from '../../types/sql-type.js';
import { doc } from '../entry.js';
import { UBIGINT } from './nested/compose.js';
import { failingOnHost, onHost, refuse } from './on-host.js';
import { LENIENT, type ScalarFunction, type ScalarOverload, scalar } from './scalar-function.js';

const UUID: SqlType = { name: 'UUID' };
/** The host gives at most so many random bytes at once. */
const MAX_RANDOM_BYTES = 2 ** 16;

function runHash(call: Invocation): void {
  const { kernels, args, count, out } = call;
  kernels.clearBytes(out, count * 16);
  for (const { type, data, validity } of args)
    kernels.addToSqlHashes(physicalOf(type), isSinglePrecision(type), data, validity, count, out);
  call.validity = 0;
}

function bindHash(args: readonly Expr[], name: string): Expr {
  return callExpr(name, UBIGINT, args.map(equalityKey));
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
      "64 bits from any values, NULLs too. It is not fit for secrets. For nested values and intervals it is not DuckDB's.",
      "hash('morsel', 1)",
    ),
    [{ parameters: ['ANY'], isVariadic: true, result: bindHash, run: runHash }],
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
