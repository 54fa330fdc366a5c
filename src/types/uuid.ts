// A UUID is held as its 128 bits less 2 ** 127, so that signed comparison gives the order of its digits.

const BIAS = 1n << 127n;
const DIGITS = /^[0-9a-f]{32}$/i;

function digitsOf(value: bigint): string {
  return (value + BIAS).toString(16).padStart(32, '0');
}

export function formatUuid(value: bigint): string {
  const digits = digitsOf(value);
  return `${digits.slice(0, 8)}-${digits.slice(8, 12)}-${digits.slice(12, 16)}-${digits.slice(16, 20)}-${digits.slice(20)}`;
}

/** As in DuckDB, hyphens may stand anywhere, and braces around it all. */
export function parseUuid(text: string): bigint | undefined {
  const digits = text.replace(/^\{(.*)\}$/, '$1').replaceAll('-', '');
  return DIGITS.test(digits) ? BigInt(`0x${digits}`) - BIAS : undefined;
}

export function uuidOfBits(bits: string): bigint {
  return BigInt(`0b${bits}`) - BIAS;
}

/** The 16 bytes in the order of the digits. */
export function uuidBytes(value: bigint): Uint8Array {
  const view = new DataView(new ArrayBuffer(16));
  view.setBigUint64(0, (value + BIAS) >> 64n);
  view.setBigUint64(8, value + BIAS);
  return new Uint8Array(view.buffer);
}
