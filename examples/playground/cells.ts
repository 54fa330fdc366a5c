import { DataType, type Vector } from 'apache-arrow';

const DAY_MICROSECONDS = 86_400_000_000n;

export function isNumeric(type: DataType): boolean {
  return DataType.isInt(type) || DataType.isFloat(type) || DataType.isDecimal(type);
}

export function typeName(type: DataType): string {
  return String(type)
    .replace(/^(?!Decimal)(\w+?)(32<DAY>|<.*|64<.*)$/, '$1')
    .replace(/^Decimal.*/, 'Decimal');
}

function decimalText(unscaled: string, scale: number): string {
  const sign = unscaled.startsWith('-') ? '-' : '';
  const digits = unscaled.slice(sign.length).padStart(scale + 1, '0');
  return scale > 0 ? `${sign}${digits.slice(0, -scale)}.${digits.slice(-scale)}` : unscaled;
}

function clockText(microseconds: bigint): string {
  if (microseconds < 0n) return `-${clockText(-microseconds)}`;
  const seconds = microseconds / 1_000_000n;
  const clock = [seconds / 3600n, (seconds / 60n) % 60n, seconds % 60n].map((part) => `${part}`.padStart(2, '0'));
  return `${clock.join(':')}.${`${microseconds % 1_000_000n}`.padStart(6, '0')}`.replace(/\.?0{1,6}$/, '');
}

function dayText(days: number): string {
  const day = new Date(days * 86_400_000);
  if (Number.isNaN(day.getTime())) return days < 0 ? '-infinity' : 'infinity';
  return day.toISOString().split('T')[0];
}

function timestampText(microseconds: bigint): string {
  const time = ((microseconds % DAY_MICROSECONDS) + DAY_MICROSECONDS) % DAY_MICROSECONDS;
  const day = dayText(Number((microseconds - time) / DAY_MICROSECONDS));
  return day.endsWith('infinity') ? day : `${day} ${clockText(time)}`;
}

function mapText(column: Vector, row: number): string {
  const map = column.slice(row, row + 1);
  const [start, end] = map.data[0].valueOffsets;
  const entries = map.getChildAt(0) as Vector;
  const entryText = (at: number): string =>
    [0, 1].map((side) => cellText(entries.getChildAt(side) as Vector, at)).join('=');
  return `{${Array.from({ length: end - start }, (_, index) => entryText(start + index)).join(', ')}}`;
}

/** A cell, written as SQL would. */
export function cellText(column: Vector, row: number): string {
  const type: DataType = column.type;
  // apache-arrow gives a timestamp as a number of milliseconds, which rounds the microseconds of a far year.
  if (DataType.isTimestamp(type) && column.isValid(row)) return timestampText(column.slice(row, row + 1).toArray()[0]);
  const value: unknown = column.get(row);
  if (value === null) return 'NULL';
  if (DataType.isDecimal(type)) return decimalText(String(value), type.scale);
  if (DataType.isDate(type)) return dayText(Number(value) / 86_400_000);
  if (DataType.isTime(type)) return clockText(value as bigint);
  if (DataType.isMap(type)) return mapText(column, row);
  if (DataType.isStruct(type))
    return `{${type.children.map(({ name }, at) => `'${name}': ${cellText(column.getChildAt(at) as Vector, row)}`).join(', ')}}`;
  if (DataType.isList(type) || DataType.isFixedSizeList(type))
    return `[${Array.from(value as Vector, (_, index) => cellText(value as Vector, index)).join(', ')}]`;
  if (DataType.isInterval(type)) {
    const [months, days, low, high] = value as Int32Array;
    return `${months} months ${days} days ${clockText(((BigInt(high) << 32n) + BigInt(low >>> 0)) / 1000n)}`;
  }
  if (DataType.isBinary(type))
    return Array.from(value as Uint8Array, (byte) => `\\x${byte.toString(16).padStart(2, '0')}`).join('');
  return String(value);
}
