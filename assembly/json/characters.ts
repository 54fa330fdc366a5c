import { CARRIAGE_RETURN, LINE_FEED, SPACE, TAB } from '../text/characters';

export const QUOTE: u32 = 0x22;
export const OPEN_ARRAY: u32 = 0x5b;
export const CLOSE_ARRAY: u32 = 0x5d;
export const OPEN_OBJECT: u32 = 0x7b;
export const CLOSE_OBJECT: u32 = 0x7d;
/** A closing bracket is this far above its opening one. */
export const TO_CLOSER: u32 = 2;

export function isOpener(byte: u32): bool {
  return (byte | 0x20) === OPEN_OBJECT;
}

export function isCloser(byte: u32): bool {
  return (byte | 0x20) === CLOSE_OBJECT;
}

export function skipWhiteSpace(at: usize, end: usize): usize {
  for (; at < end; at++) {
    const byte = <u32>load<u8>(at);
    if (byte > SPACE || (byte !== SPACE && byte !== LINE_FEED && byte !== TAB && byte !== CARRIAGE_RETURN)) break;
  }
  return at;
}
