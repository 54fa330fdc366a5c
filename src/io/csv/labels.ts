// The words by which the lines at the end of a table say that they are not rows of it.

import { wordsOf } from '../text/notation.js';

/** A label stands this far to the left. */
export const LABEL_COLUMNS = 8;

const SUBTOTALS = wordsOf('subtotal subtotals zwischensumme subtotaal subtotale 小計 小计');
const TOTALS =
  wordsOf(`total totals sum summe gesamt gesamtsumme gesamtergebnis ergebnis insgesamt totaal eindtotaal totale
  totali totalt totaux totales totais somme summa suma soma razem celkem spolu toplam yhteensä összesen ukupno jumlah
  Итого ИТОГО Всего ВСЕГО 合計 合计 总计 總計 総計 합계 총계`);

/** These words name a total only as a whole field, since `All Saints` is a name. */
const WHOLES = wordsOf('all overall alle');

/** The words as the kernels compare them. They fold only the case of ASCII. */
export const TOTAL_WORDS: readonly string[] = [...TOTALS, ...SUBTOTALS, ...WHOLES, 'Összesen'];

const FOLDED = new Set([...TOTALS, ...SUBTOTALS].map((word) => word.toLowerCase()));
const STATISTICS =
  wordsOf(String.raw`average avg mean median count min max minimum maximum mittelwert durchschnitt moyenne
  promedio ((closing|ending)\s)?balance kontostand (end)?saldo solde`).join('|');
const STATISTIC = new RegExp(String.raw`^\W*(${STATISTICS})\W*$`, 'i');
const NOTE_WORDS = wordsOf(String.raw`sources? notes? footnotes? data\ssource quelle anmerkung(en)? hinweis stand fuente
  notas? fonte bron källa kilde generated exported downloaded printed created extracted retrieved report last\supdated?
  data\sas\sof end\sof`).join('|');
const NOTE = new RegExp(String.raw`^\W*(${NOTE_WORDS})\b`, 'i');
const SURE_NOTE = new RegExp(String.raw`^\W*(${NOTE_WORDS})( on| at| by)?\s*:|^©|^copyright\b|^\(\d+ rows?\b`, 'i');

function wordsIn(text: string): string[] {
  return text.toLowerCase().match(/\p{L}+/gu) ?? [];
}

/** Whether the field is like `Total`, `Grand total:` or `North Total`. */
export function namesTotal(field: string): boolean {
  const words = field.length <= 80 ? wordsIn(field) : [];
  return FOLDED.has(words[0]) || FOLDED.has(words[words.length - 1]) || WHOLES.includes(field.trim().toLowerCase());
}

/** Whether the field is like `Total:`, and not like `Total Energies` or `All`. */
export function isOnlyTotal(field: string): boolean {
  const words = wordsIn(field).filter((word) => word !== 'grand');
  return words.length === 1 && FOLDED.has(words[0]);
}

export function namesSubtotal(field: string): boolean {
  return SUBTOTALS.some((word) => wordsIn(field).join('').includes(word));
}

export function namesStatistic(field: string): boolean {
  return STATISTIC.test(field);
}

/** Whether the field says that its row is worked out from the others. */
export function namesSummary(field: string): boolean {
  return namesTotal(field) || namesStatistic(field);
}

/** Whether a record that starts with this field is a note, even if it has the shape of a row. */
export function isSureNote(field: string): boolean {
  return SURE_NOTE.test(field);
}

/** Whether the text is a note if it does not have the shape of a row. A row that was cut off would not start so. */
export function mayBeNote(text: string): boolean {
  return NOTE.test(text) || /^([*#\cZ]|```|---|===|___|\d+ (rows|records|items)\b|page \d+ of \d)/i.test(text);
}

export function isSentence(field: string): boolean {
  return field.trim().split(/\s+/).length >= 3 && /\p{L}/u.test(field);
}

export function filledOf(fields: readonly string[]): string[] {
  return fields.map((field) => field.trim()).filter((field) => field !== '');
}

/** Whether the words of a row make it look like a total or a note. It is a quick test, which errs towards true. */
export function looksOdd(fields: readonly string[]): boolean {
  const filled = filledOf(fields.slice(0, LABEL_COLUMNS));
  return filled.some(namesSummary) || (filled.length === 1 && (isSentence(filled[0]) || isSureNote(filled[0])));
}

/** A name that could be taken for a value. */
export function isNumeral(name: string): boolean {
  return /^\d[\d.-]*$/.test(name);
}
