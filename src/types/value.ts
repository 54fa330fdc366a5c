/**
 * One SQL value as a vector holds it. Its type's physical form says which kind it is: a number for `I32` and `F64`, a
 * bigint for `I64`, `I128` and `Interval`, and a string for `String`. type-table.ts says what each type's values mean.
 * A nested value is an array: of a list's elements, of a struct's fields, or of a map's pairs of key and value.
 */
export type Value = Scalar | null | readonly Value[];

export type Scalar = number | bigint | string;

export function blobOfBytes(bytes: Uint8Array): string {
  return Array.from(bytes, (byte) => String.fromCharCode(byte)).join('');
}

export function bytesOfBlob(blob: string): Uint8Array {
  return Uint8Array.from(blob, (character) => character.charCodeAt(0));
}

export type Rows = readonly (readonly Value[])[];
