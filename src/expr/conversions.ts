// Which casts there are. The table is by family, so a new type of a known family needs no line here.

import type { SqlType } from '../types/sql-type.js';
import {
  familyOf,
  isEnum,
  isInstant,
  isJson,
  isNullType,
  isText,
  isVariableList,
  sameType,
  TIMESTAMP,
  TIMESTAMPTZ,
  VARCHAR,
} from '../types/sql-type.js';
import { sessionZone } from '../types/time-zone.js';
import type { Family } from '../types/type-traits.js';
import {
  BITS_TO_BLOB,
  BITS_TO_NUMBER,
  BLOB_TO_BITS,
  BLOB_TO_UUID,
  NUMBER_TO_BITS,
  NUMBER_TO_UUID,
  UUID_TO_BLOB,
  UUID_TO_NUMBER,
} from './bit-conversion.js';
import type { Conversion } from './conversion.js';
import { byKernel, ONLY_NULLS, relabel } from './conversion.js';
import { TEXT_TO_JSON } from './json/check.js';
import { FROM_JSON, TEXT_TO_JSON_LIST, TO_JSON } from './json/json-routines.js';
import { nestedConversions } from './nested-conversion.js';
import { BETWEEN_NUMBERS } from './number-conversion.js';
import { formatText, parseText } from './text-conversion.js';
import { RESCALE_TIMESTAMPS } from './timestamp-conversion.js';
import { BETWEEN_CLOCKS, TIME_TO_ZONED, TIMESTAMP_TO_ZONED, ZONED_TO_TIME } from './zone-conversion.js';

const yes = (): boolean => true;
const no = (): boolean => false;

const TO_TEXT: Conversion = {
  canFail: no,
  canLose: no,
  run: (source, _type, _orNull, count, scratch) => ({ vector: formatText(source, count, scratch), failedRow: -1 }),
};

const FROM_TEXT: Conversion = {
  canFail: yes,
  canLose: no,
  run: (source, type, orNull, count, scratch) => parseText(source, count, type, scratch, orNull),
};
const FROM_TEXT_ROUNDING: Conversion = { ...FROM_TEXT, canLose: yes };

const DATE_TO_TIMESTAMP: Conversion = {
  canFail: yes,
  canLose: yes,
  run: byKernel(({ kernels, args, validity, count, out }, orNull) =>
    kernels.datesToTimestamps(args[0].data, validity, orNull, count, out),
  ),
};

const TIMESTAMP_TO_DATE: Conversion = {
  canFail: no,
  canLose: yes,
  run: byKernel(({ kernels, args, count, out, scratch }) => {
    kernels.timestampsToDates(args[0].data, false, count, scratch.allocate(count * 8), out);
    return -1;
  }),
};

const TIMESTAMP_TO_TIME: Conversion = {
  canFail: yes,
  canLose: yes,
  run: byKernel(({ kernels, args, validity, count, out }, orNull) =>
    kernels.timestampsToTimes(args[0].data, validity, orNull, count, out),
  ),
};

/** The cast to `middle`, and from there on. */
function through(middle: SqlType): Conversion {
  const either = (property: 'canFail' | 'canLose') => (from: SqlType, to: SqlType) =>
    conversionOf(from, middle)[property](from, middle) || conversionOf(middle, to)[property](middle, to);
  return {
    canFail: either('canFail'),
    canLose: either('canLose'),
    run(source, type, ...rest) {
      const first = conversionOf(source.type, middle).run(source, middle, ...rest);
      return first.failedRow < 0 ? conversionOf(middle, type).run(first.vector, type, ...rest) : first;
    },
  };
}

const THROUGH_TEXT = through(VARCHAR);
const THROUGH_TIMESTAMP = through(TIMESTAMP);

const NESTED = nestedConversions(conversionOf);

/** A value of this type is always NULL. */
const FROM_NULL: Conversion = { ...ONLY_NULLS, canFail: no };

type Targets = Partial<Record<Family, Conversion>>;

const FROM_NUMBER: Targets = {
  boolean: BETWEEN_NUMBERS,
  integer: BETWEEN_NUMBERS,
  decimal: BETWEEN_NUMBERS,
  floating: BETWEEN_NUMBERS,
  text: TO_TEXT,
};
const FROM_BINARY_NUMBER: Targets = { ...FROM_NUMBER, bits: NUMBER_TO_BITS };

/** For each family, the families that it converts to. */
const CONVERSIONS: Readonly<Record<Family, Targets>> = {
  null: {},
  boolean: FROM_BINARY_NUMBER,
  integer: { ...FROM_BINARY_NUMBER, uuid: NUMBER_TO_UUID },
  decimal: FROM_NUMBER,
  floating: FROM_BINARY_NUMBER,
  text: {
    boolean: FROM_TEXT,
    integer: FROM_TEXT_ROUNDING,
    decimal: FROM_TEXT_ROUNDING,
    floating: FROM_TEXT_ROUNDING,
    text: { ...TO_TEXT, run: relabel },
    json: TEXT_TO_JSON,
    bytes: FROM_TEXT,
    bits: FROM_TEXT,
    date: FROM_TEXT_ROUNDING,
    time: FROM_TEXT,
    zonedTime: FROM_TEXT,
    // A type without a zone drops the offset in a text.
    timestamp: { ...FROM_TEXT, canLose: (_, to) => !sameType(to, TIMESTAMPTZ) },
    rescaledTimestamp: FROM_TEXT_ROUNDING,
    interval: FROM_TEXT,
    enum: FROM_TEXT,
    uuid: FROM_TEXT,
    list: NESTED.fromText,
    map: NESTED.fromText,
    struct: NESTED.fromText,
  } satisfies Record<Exclude<Family, 'null'>, Conversion>,
  json: { text: { ...TO_TEXT, run: relabel } },
  bytes: { text: TO_TEXT, bits: BLOB_TO_BITS, uuid: BLOB_TO_UUID },
  bits: {
    text: { ...TO_TEXT, run: relabel },
    bytes: BITS_TO_BLOB,
    boolean: BITS_TO_NUMBER,
    integer: BITS_TO_NUMBER,
    floating: BITS_TO_NUMBER,
  },
  date: { text: TO_TEXT, timestamp: DATE_TO_TIMESTAMP, rescaledTimestamp: THROUGH_TIMESTAMP },
  time: { text: TO_TEXT, zonedTime: TIME_TO_ZONED },
  zonedTime: { text: TO_TEXT, time: ZONED_TO_TIME },
  timestamp: {
    text: TO_TEXT,
    date: TIMESTAMP_TO_DATE,
    time: TIMESTAMP_TO_TIME,
    zonedTime: TIMESTAMP_TO_ZONED,
    timestamp: BETWEEN_CLOCKS,
    rescaledTimestamp: RESCALE_TIMESTAMPS,
  },
  rescaledTimestamp: {
    text: TO_TEXT,
    date: THROUGH_TIMESTAMP,
    time: THROUGH_TIMESTAMP,
    zonedTime: THROUGH_TIMESTAMP,
    timestamp: RESCALE_TIMESTAMPS,
    rescaledTimestamp: RESCALE_TIMESTAMPS,
  },
  interval: { text: TO_TEXT },
  // An ENUM converts to every other family as its label does.
  enum: { text: TO_TEXT },
  uuid: { text: TO_TEXT, bytes: UUID_TO_BLOB, integer: UUID_TO_NUMBER },
  list: { text: TO_TEXT, list: NESTED.betweenLists, map: NESTED.betweenLists },
  map: { text: TO_TEXT, list: NESTED.betweenLists, map: NESTED.betweenLists },
  struct: { text: TO_TEXT, struct: NESTED.betweenStructs, map: NESTED.structToMap },
};

const LOCAL_FAMILIES: readonly Family[] = ['date', 'time', 'rescaledTimestamp'];

/** Outside UTC, a TIMESTAMPTZ converts to and from the local types by way of its local time. */
function isInstantAndLocal(one: SqlType, other: SqlType): boolean {
  return isInstant(one) && LOCAL_FAMILIES.includes(familyOf(other)) && !sessionZone().isUtc;
}

export function conversionOf(from: SqlType, to: SqlType): Conversion {
  if (isInstantAndLocal(from, to) || isInstantAndLocal(to, from)) return THROUGH_TIMESTAMP;
  if (isJson(from) && !isText(to)) return FROM_JSON;
  if (isJson(to) && !isText(from) && !isNullType(from)) return TO_JSON;
  if (isText(from) && isVariableList(to) && isJson(to.element)) return TEXT_TO_JSON_LIST;
  return (
    CONVERSIONS[familyOf(from)][familyOf(to)] ??
    (isNullType(from) ? FROM_NULL : isEnum(from) ? THROUGH_TEXT : ONLY_NULLS)
  );
}
