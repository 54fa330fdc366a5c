/** Appends bits from the lowest on. It writes whole words, and so up to 8 bytes past its end. */
@unmanaged
export class BitWriter {
  at: usize;
  /** The bits of the byte at `at`, and how many they are. */
  bits: u32;
  count: u32;
}

export function startBits(writer: BitWriter, at: usize): void {
  writer.at = at;
  writer.bits = writer.count = 0;
}

/** Appends the lowest `count` bits of the value, which are at most 32. */
export function putBits(writer: BitWriter, value: u32, count: u32): void {
  const bits = ((<u64>value & (((<u64>1) << count) - 1)) << writer.count) | writer.bits;
  const total = writer.count + count;
  store<u64>(writer.at, bits);
  writer.at += total >> 3;
  writer.bits = <u32>(bits >> (total & ~7));
  writer.count = total & 7;
}

/** Gives the end of the last byte. */
export function endBits(writer: BitWriter): usize {
  return writer.at + <u32>(writer.count > 0);
}

/** Ends a stream that is read backward with its marker. */
export function endStream(writer: BitWriter): usize {
  putBits(writer, 1, 1);
  return endBits(writer);
}
