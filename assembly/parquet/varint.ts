/** A place in a page. */
@unmanaged
export class ByteCursor {
  /** The cursor lies beyond `end` once a number was cut off. */
  at: usize;
  end: usize;
}

/** Reads a number that has seven bits in each byte. One that is cut off or too long leaves the cursor beyond its end. */
export function readVarint(cursor: ByteCursor): u64 {
  let value: u64 = 0;
  for (let shift: u64 = 0; shift < 70 && cursor.at < cursor.end; shift += 7) {
    const byte = <u64>load<u8>(cursor.at++);
    value |= (byte & 0x7f) << shift;
    if (byte < 0x80) return value;
  }
  cursor.at = cursor.end + 1;
  return 0;
}
