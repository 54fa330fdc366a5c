/** Control characters, line separators, and the marks that reorder the text around them. */
const CONTROL = /[\p{Cc}\p{Zl}\p{Zp}\p{Bidi_Control}]/gu;
const SHORT_ESCAPES: Record<string, string | undefined> = { '\n': '\\n', '\r': '\\r', '\t': '\\t' };

const PLAIN_ASCII = /^[ -~]*$/;
/** Combining marks, format characters but the soft hyphen, and the vowels and finals of decomposed Hangul. */
const ZERO_WIDTH = /(?!\xad)[\p{Mn}\p{Me}\p{Cf}\u1160-\u11ff\ud7b0-\ud7ff]/u;
/** Emoji, and the blocks of East Asian wide and fullwidth characters. A flag is two letters of one cell each. */
const DOUBLE_WIDTH =
  /(?!\p{Regional_Indicator})[\p{Emoji_Presentation}\u1100-\u115f\u2329\u232a\u2e80-\u303e\u3041-\ua4cf\ua960-\ua97f\uac00-\ud7a3\uf900-\ufaff\ufe10-\ufe19\ufe30-\ufe6f\uff01-\uff60\uffe0-\uffe6\u{16fe0}-\u{1b2ff}\u{1f200}-\u{1f2ff}\u{20000}-\u{3fffd}]/u;

/** One line that cannot steer a terminal. */
export function escapeControls(text: string): string {
  return text.replace(
    CONTROL,
    (control) => SHORT_ESCAPES[control] ?? `\\u${control.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

/**
 * Works as `escapeControls` does, but keeps line ends and tabs, so that a mark under a line of SQL stays in its place.
 */
export function escapeLines(text: string): string {
  return text.replaceAll('\r\n', '\n').replace(/[^\n\t]+/g, escapeControls);
}

/** The cells of a terminal that a line without control characters takes. */
export function displayWidth(text: string): number {
  if (PLAIN_ASCII.test(text)) return text.length;
  let width = 0;
  for (const character of text) {
    if (!ZERO_WIDTH.test(character)) width += DOUBLE_WIDTH.test(character) ? 2 : 1;
  }
  return width;
}
