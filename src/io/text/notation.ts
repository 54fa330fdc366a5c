// How people write values, where a program would write them as SQL does.

import { ANY_SEPARATOR, NotationLayout, StringViewLayout, TIDY_GROWTH_BYTES } from '../../bindings/generated.js';
import { zeroTerminated } from '../../expr/text-conversion.js';
import { VARCHAR } from '../../types/sql-type.js';
import type { Pointer } from '../../wasm/heap.js';
import type { Scratch } from '../../wasm/scratch.js';
import { FlatVector } from '../../wasm/vector.js';

export interface Notation {
  /** Whether `NA` and its kin are NULL in a column that is not text. */
  readonly hasPlaceholders?: boolean;
  /** Whether a number may have thousands marks, a currency and an accountant's signs. */
  readonly hasFigures?: boolean;
  /** The only thousands mark. */
  readonly thousands?: string;
  readonly hasMonthNames?: boolean;
}

export const PLACEHOLDERS: readonly string[] = wordsOf(String.raw`na n/a null none nil - -- --- – — . .. ... … ? : \n
  #n/a #na <na> (na) nat n.a. n.a n/d n.d. k.a. (null) <null> missing #div/0! #value! #ref! #num! #name? #null! #nv #wert!`);

export const CURRENCIES: readonly string[] =
  wordsOf(`$ € £ ¥ ￥ ₹ ₩ ₽ ₺ ₪ ₫ ₴ ₦ ₱ ฿ ¢ 円 元 원 us$ r$ c$ ca$ a$ au$ nz$ hk$ s$
  mx$ nt$ kr kr. zł kč fr. rs rs. rp lei руб руб. usd eur gbp jpy chf cad aud nzd cny rmb inr brl mxn sek nok dkk pln czk
  huf zar krw sgd hkd rub`);

/** Any start of three letters or more will do. A `_` keeps the place of a name that an earlier line has. */
const MONTHS = wordsOf(`january february march april may june july august september october november december
  jänner _ märz _ mai juni juli _ _ oktober _ dezember
  janvier février mars avril _ juin juillet août septembre octobre novembre décembre
  enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre
  gennaio febbraio mrz aprile maggio giugno luglio _ settembre ottobre _ dicembre
  janeiro fevereiro março _ maio junho julho _ setembro outubro novembro dezembro
  januari februari maart _ mei _ _ augustus _ _ _ desember
  _ fevrier mrt _ maj _ _ aout _ _ _ decembre
  _ _ marts _ _ _ _ augusti _ _ _ _
  stycznia lutego marca kwietnia maja czerwca lipca sierpnia września października listopada grudnia
  января февраля марта апреля мая июня июля августа сентября октября ноября декабря`);

const FILLERS =
  wordsOf(`mon tue wed thu fri sat sun monday tuesday wednesday thursday friday saturday sunday tues thur thurs
  st nd rd th er of de del at um à t г montag dienstag mittwoch donnerstag freitag samstag sonntag
  lundi mardi mercredi jeudi vendredi samedi dimanche lunes martes miércoles jueves viernes sábado domingo`);

export function wordsOf(text: string): string[] {
  return text.split(/\s+/);
}

/** This test and the next take a word in lower case. */
export function isMonthName(word: string): boolean {
  return word.length >= 3 && MONTHS.some((name) => name.startsWith(word));
}

export function isDateWord(word: string): boolean {
  return FILLERS.includes(word) || isMonthName(word);
}

/** Stores a list of words in the form that the kernels take. */
export function storeWords(words: readonly string[], storage: Scratch): Pointer {
  return zeroTerminated(storage, `${words.join(' ')} `);
}

/** Gives a function that makes the record for one column. The columns share its lists. */
export function storeNotation(notation: Notation, storage: Scratch): (isDeclared: boolean) => Pointer {
  const { hasPlaceholders, hasFigures, thousands, hasMonthNames } = notation;
  const listed = (isWanted: boolean | undefined, words: readonly string[]): Pointer =>
    isWanted ? storeWords(words, storage) : 0;
  const placeholders = listed(hasPlaceholders, PLACEHOLDERS);
  const [months, fillers] = [listed(hasMonthNames, MONTHS), listed(hasMonthNames, FILLERS)];
  // A declared column could be meant to hold 12.5 or 0.125, so it takes no percentage.
  const [currencies, units] = [listed(hasFigures, CURRENCIES), listed(hasFigures, ['%', ...CURRENCIES])];
  return (isDeclared) => {
    const { heap } = storage;
    const record = storage.allocateZeroed(NotationLayout.byteLength);
    heap.set(record + NotationLayout.placeholders, placeholders);
    heap.set(record + NotationLayout.months, months);
    heap.set(record + NotationLayout.fillers, fillers);
    heap.set(record + NotationLayout.units, isDeclared ? currencies : units);
    heap.set(record + NotationLayout.thousands, hasFigures ? (thousands?.charCodeAt(0) ?? ANY_SEPARATOR) : 0);
    return record;
  };
}

/** The values in their plain spelling, with NULL for placeholders. Numbers need their `decimalMark`. */
export function tidied(
  { data, validity }: FlatVector,
  count: number,
  scratch: Scratch,
  notation: Pointer,
  decimalMark: string | undefined,
  isEmptyNull: boolean,
): FlatVector {
  const { kernels } = scratch.heap;
  const views = scratch.allocate(count * StringViewLayout.byteLength);
  const filled = scratch.allocateZeroed(Math.ceil(count / 8));
  const bytes = scratch.allocate(kernels.stringBytes(data, 0, count) + count * TIDY_GROWTH_BYTES);
  const mark = decimalMark?.charCodeAt(0) ?? 0;
  kernels.tidyValues(notation, mark, isEmptyNull, data, validity, count, views, filled, bytes);
  return new FlatVector(VARCHAR, views, filled);
}
