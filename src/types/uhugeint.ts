// No kernel computes with a UHUGEINT. A vector holds it with its top bit flipped, so that those which compare, hash and
// sort a HUGEINT serve for it too. As a `Value` it is the number itself.

export const TOP_BIT: bigint = 1n << 127n;

const MAX_DIGITS = 39;
const NUMERAL = /^([+-]?)(?=\.?\d)(\d*)(?:\.(\d*))?(?:e([+-]?\d+))?$/i;

export function isUhugeintValue(value: bigint): boolean {
  return value >> 128n === 0n;
}

/** Rounds halves up. Gives -1 for what is negative, far too large or no number. */
function wholeOf(text: string): bigint {
  if (/^0(x[\da-f]+(_[\da-f]+)*|b[01]+(_[01]+)*)$/i.test(text)) return BigInt(text.replaceAll('_', ''));
  const [, sign, whole, fraction = '', exponent = 0] = NUMERAL.exec(text.replace(/(\d)_(?=\d)/g, '$1')) ?? [];
  if (whole === undefined) return -1n;
  const digits = (whole + fraction).replace(/^0+/, '');
  const kept = digits.length - fraction.length + Number(exponent);
  if (!digits || kept < 0) return 0n;
  if (kept > MAX_DIGITS) return -1n;
  const magnitude = (BigInt(digits.padEnd(kept + 1, '0').slice(0, kept + 1)) + 5n) / 10n;
  return sign === '-' ? -magnitude : magnitude;
}

/** Takes the same forms as the kernel that reads the other integers. */
export function parseUhugeint(text: string): bigint | undefined {
  const value = wholeOf(text.trim());
  return isUhugeintValue(value) ? value : undefined;
}
