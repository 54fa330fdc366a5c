// The values of Arrow's integration files, from the JSON that comes with each.
import { existsSync, readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';

const NANOSECONDS = {
  DAY: 86_400n * 10n ** 9n,
  SECOND: 10n ** 9n,
  MILLISECOND: 10n ** 6n,
  MICROSECOND: 1000n,
  NANOSECOND: 1n,
};

/** `JSON.parse` would round long integers. */
function parseExactly(text) {
  return JSON.parse(
    text.replace(/"(?:[^"\\]|\\.)*"|(?<=[:,[]\s*)-?\d{16,}(?=\s*[,\]}])/g, (token) =>
      token[0] === '"' ? token : `"${token}"`,
    ),
  );
}

function microsecondsOf(value, unit) {
  const nanoseconds = BigInt(value) * NANOSECONDS[unit];
  return (nanoseconds - (nanoseconds < 0n ? 999n : 0n)) / 1000n;
}

function decimalText(value, scale) {
  const digits = value.replace('-', '').padStart(scale + 1, '0');
  const point = digits.length - scale;
  return (value[0] === '-' ? '-' : '') + digits.slice(0, point) + (scale ? `.${digits.slice(point)}` : '');
}

function intervalFields(value, unit) {
  if (unit === 'YEAR_MONTH') return [BigInt(value), 0n, 0n];
  if (unit === 'DAY_TIME') return [0n, BigInt(value.days), BigInt(value.milliseconds) * 1000n];
  return [BigInt(value.months), BigInt(value.days), BigInt(value.nanoseconds) / 1000n];
}

const INTERVAL_FIELDS = `(date_part('year', c) * 12 + date_part('month', c)) || ',' || date_part('day', c) || ','
  || ((date_part('hour', c) * 60 + date_part('minute', c)) * 60000000 + date_part('microsecond', c))`;
const MAX_INT64 = 2n ** 63n - 1n;
const fitsInt64 = (value) => BigInt.asIntN(64, value) === value;

/** The SQL that shows a value exactly, the value that it must give, and whether the type can hold that. */
function readingOf({ name, unit, precision, scale, timezone }) {
  if (name === 'null' || name.includes('utf8')) return { convert: String };
  if (name === 'bool') return { convert: Boolean };
  if (name === 'int') return { select: 'c::VARCHAR', convert: String };
  if (name === 'floatingpoint') return { convert: precision === 'DOUBLE' ? Number : Math.fround };
  if (name.includes('binary')) return { convert: (hex) => new Uint8Array(Buffer.from(hex, 'hex')) };
  if (name === 'decimal' && precision <= 38)
    return {
      convert: (value) => decimalText(value, scale),
      fits: (value) => value.replace('-', '').length <= precision,
    };
  // The extremes of a TIMESTAMP_NS are its infinities, which have no epoch.
  if (name === 'timestamp' && unit === 'NANOSECOND' && !timezone)
    return {
      select: `CASE c WHEN 'infinity' THEN ${MAX_INT64} WHEN '-infinity' THEN ${-MAX_INT64} ELSE epoch_ns(c) END`,
      convert: String,
    };
  if (name === 'date' || name === 'time' || name === 'timestamp')
    return { select: 'epoch_us(c)', convert: (value) => String(microsecondsOf(value, unit)) };
  if (name !== 'duration' && name !== 'interval') return undefined;
  const fieldsOf = (value) =>
    name === 'duration' ? [0n, 0n, microsecondsOf(value, unit)] : intervalFields(value, unit);
  const lengthOf = ([months, days, microseconds]) => (months * 30n + days) * 86_400_000_000n + microseconds;
  return {
    select: INTERVAL_FIELDS,
    convert: (value) => fieldsOf(value).join(),
    fits: (value) => fitsInt64(lengthOf(fieldsOf(value))),
  };
}

function viewValue({ INLINED, BUFFER_INDEX, OFFSET, SIZE }, buffers, isText) {
  const hex = INLINED === undefined && buffers[BUFFER_INDEX].slice(OFFSET * 2, (OFFSET + SIZE) * 2);
  return INLINED ?? (isText ? Buffer.from(hex, 'hex').toString() : hex);
}

/** A list is an array of its elements, a struct one of its fields, and a map one of pairs. */
function valuesOf(column, { type, dictionary, children }, dictionaries) {
  const { count, VALIDITY, DATA, VIEWS, VARIADIC_DATA_BUFFERS, OFFSET, SIZE } = column;
  const eachRow = (valueAt) => Array.from({ length: count }, (_, row) => (VALIDITY?.[row] ? valueAt(row) : null));
  if (dictionary) {
    const [entryColumn] = dictionaries.find(({ id }) => id === dictionary.id).data.columns;
    const entries = valuesOf(entryColumn, { type, children }, dictionaries);
    return eachRow((row) => entries[DATA[row]]);
  }
  const parts = children.map((child, position) => valuesOf(column.children[position], child, dictionaries));
  if (type.name === 'struct') return eachRow((row) => parts.map((values) => values[row]));
  if (parts.length > 0) {
    const startOf = (row) => (OFFSET ? Number(OFFSET[row]) : row * type.listSize);
    return eachRow((row) => parts[0].slice(startOf(row), SIZE ? startOf(row) + Number(SIZE[row]) : startOf(row + 1)));
  }
  const data = DATA ?? VIEWS?.map((view) => viewValue(view, VARIADIC_DATA_BUFFERS, type.name === 'utf8view'));
  return eachRow((row) => data[row]);
}

/** As `readingOf`, for a field of any depth that the SQL `whole` gives. It takes NULL too. */
function fieldReadingOf({ type, children }, whole) {
  const isStruct = type.name === 'struct';
  if (!isStruct && !/list|map/.test(type.name)) {
    const reading = readingOf(type);
    return (
      reading && {
        select: reading.select?.replace(/\bc\b/g, whole) ?? whole,
        convert: (value) => (value === null ? null : reading.convert(value)),
        fits: (value) => value === null || (reading.fits?.(value) ?? true),
      }
    );
  }
  const parts = children.map((child, position) =>
    fieldReadingOf(
      child,
      isStruct ? `struct_extract(${whole}, ${child.name ? `'${child.name}'` : position + 1})` : 'x',
    ),
  );
  if (parts.includes(undefined)) return undefined;
  const selects = parts.map(({ select }) => select);
  const partAt = (position) => parts[isStruct ? position : 0];
  const isKeyed = (entries) => new Set(entries.map(([key]) => key)).size === entries.length;
  return {
    select: isStruct
      ? `CASE WHEN ${whole} IS NOT NULL THEN row(${selects}) END`
      : `list_transform(${type.name === 'map' ? `map_entries(${whole})` : whole}, lambda x: ${selects})`,
    convert: (value) => value?.map((part, position) => partAt(position).convert(part)) ?? null,
    fits: (value) =>
      value === null ||
      (value.every((part, position) => partAt(position).fits(part)) && (type.name !== 'map' || isKeyed(value))),
  };
}

export function arrowColumns(path) {
  const jsonPath = path.replace(/\w+$/, 'json.gz');
  if (!existsSync(jsonPath)) return undefined;
  const { schema, batches, dictionaries } = parseExactly(gunzipSync(readFileSync(jsonPath)).toString());
  return schema.fields.map((field, position) => {
    const reading = fieldReadingOf(field, 'c');
    if (!reading) return { refusal: 'UNSUPPORTED' };
    const values = batches.flatMap(({ columns }) => valuesOf(columns[position], field, dictionaries));
    if (!values.every(reading.fits)) return { refusal: 'CONVERSION' };
    return { select: reading.select, values: values.map(reading.convert) };
  });
}
