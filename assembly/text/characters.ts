export const TAB: u32 = 0x09;
export const LINE_FEED: u32 = 0x0a;
export const CARRIAGE_RETURN: u32 = 0x0d;
export const SPACE: u32 = 0x20;
export const PLUS: u32 = 0x2b;
export const COMMA: u32 = 0x2c;
export const MINUS: u32 = 0x2d;
export const PERIOD: u32 = 0x2e;
export const SLASH: u32 = 0x2f;
export const COLON: u32 = 0x3a;
export const BACKSLASH: u32 = 0x5c;
export const PERCENT: u32 = 0x25;
export const UNDERSCORE: u32 = 0x5f;

/** Gives 0 for any address from `end` on. */
export function byteAt(at: usize, end: usize): u32 {
  return select<u32>(load<u8>(at), 0, at < end);
}

/** The value of the digit at `at`. Any other byte gives more than 9. */
export function digitAt(at: usize, end: usize): u32 {
  return byteAt(at, end) - 0x30;
}

export function skipDigits(at: usize, end: usize): usize {
  while (digitAt(at, end) <= 9) at++;
  return at;
}

export function lowerCase(byte: u32): u32 {
  return byte - 0x41 < 26 ? byte | 0x20 : byte;
}

function isSpace(byte: u32): bool {
  return byte === SPACE || byte - TAB <= CARRIAGE_RETURN - TAB;
}

export function skipSpaces(at: usize, end: usize): usize {
  while (at < end && isSpace(load<u8>(at))) at++;
  return at;
}

export function trimSpaces(start: usize, end: usize): usize {
  while (end > start && isSpace(load<u8>(end - 1))) end--;
  return end;
}

/** Whether the text is the lower-case `word`, in any case. */
export function isWord(at: usize, end: usize, word: string): bool {
  if (end - at !== <usize>word.length) return false;
  for (let letter = changetype<usize>(word); at < end; letter += 2) {
    if (lowerCase(load<u8>(at++)) !== <u32>load<u16>(letter)) return false;
  }
  return true;
}
