import { MS_PER_DAY } from '../js-values.js';
import { type ArrowData, type ArrowType, DateUnit, TypeId } from './arrow-shapes.js';

export function hasDate64(type: ArrowType): boolean {
  const { typeId, unit, children } = type.dictionary ?? type;
  if (children?.length) return children.some((child) => hasDate64(child.type));
  return typeId === TypeId.Date && unit === DateUnit.Millisecond;
}

/** The format wants whole days in a Date64, but many writers put any instant there. Such a column is a TIMESTAMP. */
export function hasTimeOfDay({
  type,
  dictionary,
  values,
  length,
  offset,
  nullCount,
  nullBitmap,
  children,
}: ArrowData): boolean {
  if (!hasDate64(type)) return false;
  if (type.dictionary) return dictionary?.data.some(hasTimeOfDay) ?? false;
  if (children?.length) return children.some(hasTimeOfDay);
  if (!values || nullCount === length) return false;
  const view = new DataView(values.buffer, values.byteOffset, values.byteLength);
  const validity = nullCount === 0 ? undefined : (nullBitmap as Uint8Array | undefined);
  for (let row = 0; row < Math.min(length, view.byteLength >>> 3); row++) {
    const high = view.getInt32(row * 8 + 4, true) % MS_PER_DAY;
    const isWhole = (high * (2 ** 32 % MS_PER_DAY) + view.getUint32(row * 8, true)) % MS_PER_DAY === 0;
    if (!isWhole && (!validity || (validity[(offset + row) >>> 3] >> ((offset + row) & 7)) & 1)) return true;
  }
  return false;
}
