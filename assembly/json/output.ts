import { copyBytes } from '../memory/bytes';
import { makeString, StringView } from '../vector/string-view';

/** Takes what fits and counts all, so a kernel runs once on a guess of the room, and again only if that was too little. */
@unmanaged
export class JsonOutput {
  length: u64;
  bytes: usize;
  capacity: u32;
}

export function putByte(output: JsonOutput, byte: u32): void {
  if (output.length < output.capacity) store<u8>(output.bytes + <usize>output.length, byte);
  output.length++;
}

export function putBytes(output: JsonOutput, start: usize, end: usize): void {
  const length = output.length + (end - start);
  if (length <= output.capacity) copyBytes(output.bytes + <usize>output.length, start, end - start);
  output.length = length;
}

/** Puts the bytes of a word, the lowest first, until only zeros are left. */
export function putPacked(output: JsonOutput, bytes: u64): void {
  for (; bytes; bytes >>= 8) putByte(output, <u32>bytes);
}

export function putInteger(output: JsonOutput, value: u32): void {
  if (value > 9) putInteger(output, value / 10);
  putByte(output, 0x30 + (value % 10));
}

/** Makes a view of what has been put since the length was `start`. */
export function viewSince(output: JsonOutput, start: u64, view: StringView): void {
  if (output.length <= output.capacity) makeString(view, output.bytes + <usize>start, <u32>(output.length - start));
}
