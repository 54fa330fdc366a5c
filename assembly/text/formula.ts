import { byteAt, COMMA, lowerCase, MINUS, PERIOD, PLUS, skipDigits } from './characters';

/** A spreadsheet takes a cell that starts with it for text. */
export const APOSTROPHE: u32 = 0x27;
const EQUALS: u32 = 0x3d;
const AT_SIGN: u32 = 0x40;
const LETTER_E: u32 = 0x65;

function isSign(byte: u32): bool {
  return byte === PLUS || byte === MINUS;
}

/** The operators `+ - * / ^ & = < > |`, and brackets of the three kinds. */
function isOperatorOrBracket(byte: u32): bool {
  const marks = i8x16(0x2b, 0x2d, 0x2a, 0x2f, 0x5e, 0x26, 0x3d, 0x3c, 0x3e, 0x7c, 0x28, 0x29, 0x5b, 0x5d, 0x7b, 0x7d);
  return v128.any_true(i8x16.eq(marks, i8x16.splat(<i8>byte)));
}

/** The sign of an exponent, as in `1.5e-7`, is no operator. */
function hasSignedExponent(start: usize, end: usize): bool {
  let at = skipDigits(start, end);
  if (byteAt(at, end) === PERIOD || byteAt(at, end) === COMMA) at = skipDigits(at + 1, end);
  if (at === start || lowerCase(byteAt(at, end)) !== LETTER_E || !isSign(byteAt(at + 1, end))) return false;
  return at + 2 < end && skipDigits(at + 2, end) === end;
}

/**
 * Whether a spreadsheet would run the text, were it not for any apostrophes at its start. Those are passed over so that
 * the answer is the same with one more, which lets a reader undo exactly what a writer did.
 */
export function isFormula(at: usize, end: usize): bool {
  while (byteAt(at, end) === APOSTROPHE) at++;
  const first = byteAt(at++, end);
  if (first === EQUALS) return true;
  if (isSign(first) ? hasSignedExponent(at, end) : first !== AT_SIGN) return false;
  while (at < end && !isOperatorOrBracket(load<u8>(at))) at++;
  return at < end;
}
