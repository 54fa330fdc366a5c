// The words by which the lines at the end of a table say that they are not rows of it.

import { wordsOf } from '../text/notation.js';

/** A label stands this far to the left. */
export const LABEL_COLUMNS = 8;

const SUBTOTALS = wordsOf('subtotal subtotals zwischensumme subtotaal subtotale 小計 小计');
const TOTALS =
  wordsOf(`total totals sum summe gesamt gesamtsumme gesamtergebnis ergebnis insgesamt totaal eindtotaal totale
  totali totalt totaux totales totais somme summa suma soma razem celkem spolu toplam yhteensä összesen ukupno jumlah
  Итого ИТОГО Всего ВСЕГО 合計 合计 总计 總計 総計 합계 총계`);

/** As the kernels compare them, which fold only the case of ASCII. */
export const TOTAL_WORDS: readonly string[] = [...TOTALS, ...SUBTOTALS, 'Összesen'];

const FOLDED = new Set(TOTAL_WORDS.map((word) => word.toLowerCase()));
const STATISTIC =
  /^\W*(average|avg|mean|median|count|min|max|minimum|maximum|mittelwert|durchschnitt|moyenne|promedio)\W*$/i;
const NOTE_WORDS =
  `sources?|notes?|footnotes?|data source|quelle|anmerkung(en)?|hinweis|stand|fuente|notas?|fonte|bron|källa|kilde|
generated|exported|downloaded|printed|created|extracted|retrieved|report|last updated?|data as of|end of`.replace(
    '\n',
    '',
  );
const NOTE = new RegExp(String.raw`^\W*(${NOTE_WORDS})\b`, 'i');
const SURE_NOTE = new RegExp(String.raw`^\W*(${NOTE_WORDS})( on| at| by)?\s*:|^©|^copyright\b|^\(\d+ rows?\b`, 'i');

function wordsIn(text: string): string[] {
  return text.toLowerCase().match(/\p{L}+/gu) ?? [];
}

/** Such as `Total`, `Grand total:` or `North Total`. */
export function namesTotal(field: string): boolean {
  const words = field.length <= 80 ? wordsIn(field) : [];
  return FOLDED.has(words[0]) || FOLDED.has(words[words.length - 1]);
}

export function namesSubtotal(field: string): boolean {
  return SUBTOTALS.some((word) => wordsIn(field).join('').includes(word));
}

export function namesStatistic(field: string): boolean {
  return STATISTIC.test(field);
}

/** It is a note even in the shape of a row. */
export function isSureNote(field: string): boolean {
  return SURE_NOTE.test(field);
}

/** It is a note if it does not have the shape of a row. A row that was cut off would not start so. */
export function mayBeNote(text: string): boolean {
  return NOTE.test(text) || /^([*#]|```|---|===|\d+ (rows|records|items)\b|page \d+ of \d)/i.test(text);
}

export function isSentence(field: string): boolean {
  return field.trim().split(/\s+/).length >= 3 && /\p{L}/u.test(field);
}
