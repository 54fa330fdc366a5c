import type { Expr } from '../../expr/expr.js';
import { MorselError } from '../../types/errors.js';
import { intervalOf } from '../../types/interval.js';
import { listOf, structOf } from '../../types/nested-type.js';
import { BOOLEAN, INTERVAL, TIMESTAMPTZ, VARCHAR } from '../../types/sql-type.js';
import { findZone, UTC } from '../../types/time-zone.js';
import type { Value } from '../../types/value.js';
import type { FunctionEntry } from '../catalog.js';
import { doc } from '../entry.js';
import { call } from '../scalar/call.js';
import { now } from '../scalar/dates/dates.js';
import { onHost } from '../scalar/on-host.js';
import { internalScalar } from '../scalar/scalar-function.js';

const ZONES_AT = 'zones at';
const QUARTER_SECONDS = 91 * 86_400;

const ZONE = structOf([
  { name: 'name', type: VARCHAR },
  { name: 'abbrev', type: VARCHAR },
  { name: 'utc_offset', type: INTERVAL },
  { name: 'is_dst', type: BOOLEAN },
]);

/** `Intl` does not say what summer time is. Here it is an offset that was lower within a year, and will be again. */
function describeZone(name: string, seconds: number): Value[] {
  const { offsetAt } = findZone(name) ?? UTC;
  const offset = offsetAt(seconds);
  const isDst = [-1, 1].every((sign) =>
    [1, 2, 3].some((quarters) => offsetAt(seconds + sign * quarters * QUARTER_SECONDS) < offset),
  );
  const parts = new Intl.DateTimeFormat('en-US', { timeZone: name, timeZoneName: 'short' }).formatToParts(
    seconds * 1000,
  );
  const abbreviation = parts.find(({ type }) => type === 'timeZoneName')?.value ?? name;
  return [name, abbreviation, intervalOf([0n, 0n, BigInt(offset * 1e6)]) ?? null, Number(isDst)];
}

function zonesAt(instant: bigint): Value[] {
  const names = new Set([...Intl.supportedValuesOf('timeZone'), UTC.name]);
  return [...names].sort().map((name) => describeZone(name, Number(instant / 1_000_000n)));
}

function bindZones(args: readonly Expr[]): Expr {
  if (args.length > 0) throw new MorselError('BINDER', 'pg_timezone_names takes no arguments');
  return call(ZONES_AT, [now(TIMESTAMPTZ)]);
}

export const ZONE_NAMES: readonly FunctionEntry[] = [
  {
    kind: 'table',
    names: ['pg_timezone_names'],
    doc: doc(
      "The host's [time zones](time.md#time-zones), with their present offsets.",
      "(SELECT name FROM pg_timezone_names() WHERE name LIKE '%Tokyo')",
    ),
    signatures: [''],
    source: { kind: 'list', columns: 'fields', list: bindZones },
  },
  internalScalar(ZONES_AT, [onHost(['TIMESTAMPTZ'], listOf(ZONE), zonesAt)]),
];
