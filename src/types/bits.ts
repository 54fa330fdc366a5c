// A BIT is held as its digits, a byte for each, so that strings compare, hash and print as bits do.

export function bitsOfBlob(blob: string): string {
  return blob.replace(/./gs, (byte) => byte.charCodeAt(0).toString(2).padStart(8, '0'));
}

/** Zeros fill the first byte. */
export function blobOfBits(bits: string): string {
  const padded = bits.padStart((bits.length + 7) & ~7, '0');
  return padded.replace(/.{8}/g, (byte) => String.fromCharCode(Number.parseInt(byte, 2)));
}

/** Binary digits, or an `x` and hexadecimal ones. As in DuckDB, empty text is one zero. */
export function parseBits(text: string): string | undefined {
  if (/^[01]*$/.test(text)) return text || '0';
  if (!/^x[\da-fA-F]+$/.test(text)) return undefined;
  return text.slice(1).replace(/./g, (digit) => Number.parseInt(digit, 16).toString(2).padStart(4, '0'));
}
