/**
 * One SQL value as a vector holds it. Its type's physical form says which kind it is: a number for `I32` and `F64`, a
 * bigint for `I64`, `I128` and `Interval`, and a string for `String`. type-table.ts says what each type's values mean.
 * A nested value is an array: of a list's elements, of a struct's fields, or of a map's pairs of key and value.
 */
export type Value = Scalar | null | readonly Value[];

export type Scalar = number | bigint | string;

/** The stack has room for a call with this many. */
const MAX_ARGUMENTS = 4096;

export function blobOfBytes(bytes: Uint8Array): string {
  let blob = '';
  for (let at = 0; at < bytes.length; at += MAX_ARGUMENTS)
    blob += Reflect.apply(
      String.fromCharCode,
      null,
      bytes.length > MAX_ARGUMENTS ? bytes.subarray(at, at + MAX_ARGUMENTS) : bytes,
    );
  return blob;
}

export function bytesOfBlob(blob: string): Uint8Array {
  const bytes = new Uint8Array(blob.length);
  for (let at = 0; at < blob.length; at++) bytes[at] = blob.charCodeAt(at);
  return bytes;
}

export type Rows = readonly (readonly Value[])[];
