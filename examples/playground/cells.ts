import { DataType, type Vector } from 'apache-arrow';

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

function momentText(milliseconds: number, hasTime: boolean): string {
  const day = new Date(Math.floor(milliseconds / 86_400_000) * 86_400_000);
  if (Number.isNaN(day.getTime())) return milliseconds < 0 ? '-infinity' : 'infinity';
  const [date] = day.toISOString().split('T');
  return hasTime ? `${date} ${clockText(BigInt(Math.round((milliseconds - day.getTime()) * 1000)))}` : date;
}

/** A value as apache-arrow gives it, written as SQL would. */
export function cellText(value: unknown, type: DataType): string {
  if (value === null) return 'NULL';
  if (DataType.isDecimal(type)) return decimalText(String(value), type.scale);
  if (DataType.isDate(type) || DataType.isTimestamp(type)) return momentText(Number(value), !DataType.isDate(type));
  if (DataType.isTime(type)) return clockText(value as bigint);
  if (DataType.isList(type))
    return `[${Array.from(value as Vector, (item) => cellText(item, type.valueType)).join(', ')}]`;
  if (DataType.isInterval(type)) {
    const [months, days, low, high] = value as Int32Array;
    return `${months} months ${days} days ${clockText(((BigInt(high) << 32n) + BigInt(low >>> 0)) / 1000n)}`;
  }
  if (DataType.isBinary(type))
    return Array.from(value as Uint8Array, (byte) => `\\x${byte.toString(16).padStart(2, '0')}`).join('');
  return String(value);
}
