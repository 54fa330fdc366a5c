import {
  BACKSLASH,
  byteAt,
  COLON,
  COMMA,
  digitAt,
  isWord,
  lowerCase,
  MINUS,
  PERIOD,
  PLUS,
  SLASH,
  SPACE,
  skipSpaces,
  UNDERSCORE,
} from './characters';

export const MICROSECONDS_PER_DAY: i64 = 86_400_000_000;
const MONTH_NAMES = 'janfebmaraprmayjunjulaugsepoctnovdec';

/** A date and a time of day, and the place in their text that has been read to. */
@unmanaged
export class Moment {
  days: i64;
  microseconds: i64;
  /** The microseconds by which the text's zone is ahead of UTC. */
  offset: i64;
  at: usize;
  end: usize;
  /** The name of the text's zone, which nothing has checked. Its length is 0 if there is none. */
  zoneName: usize;
  zoneNameLength: u32;
  /** The three digits after the microseconds. */
  nanoseconds: u32;
  hasTime: bool;
  hasNanoseconds: bool;
  hasZone: bool;
}

export function skipByte(moment: Moment, byte: u32): bool {
  const isThere = byteAt(moment.at, moment.end) === byte;
  moment.at += <usize>isThere;
  return isThere;
}

export function skipWord(moment: Moment, word: string): bool {
  const after = moment.at + <usize>word.length;
  if (after > moment.end || !isWord(moment.at, after, word)) return false;
  moment.at = after;
  return true;
}

/** Gives -1 when there are too few digits. */
export function readNumber(moment: Moment, fewestDigits: u32, mostDigits: u32): i32 {
  const start = moment.at;
  const end = min(moment.end, start + mostDigits);
  let number = 0;
  let at = start;
  for (; digitAt(at, end) <= 9; at++) number = number * 10 + <i32>digitAt(at, end);
  moment.at = at;
  return at - start < fewestDigits ? -1 : number;
}

function readMonthName(moment: Moment): i32 {
  const start = moment.at;
  moment.at += 3;
  for (let month = 0; month < 12; month++) {
    let matched = 0;
    const name = changetype<usize>(MONTH_NAMES) + month * 6;
    while (matched < 3 && lowerCase(byteAt(start + matched, moment.end)) === <u32>load<u16>(name + matched * 2))
      matched++;
    if (matched === 3) return month + 1;
  }
  return -1;
}

export function setDate(moment: Moment, year: i32, month: i32, day: i32): bool {
  const isLeap = (year & 3) === 0 && (year % 100 !== 0 || year % 400 === 0);
  const monthLength = month === 2 ? 28 + <i32>isLeap : 30 + ((month + (month >> 3)) & 1);
  // Years start in March, so that leap days come last, and are moved by whole 400-year cycles to be positive.
  const years = <u32>(year - <i32>(month <= 2) + 400 * 25_000);
  const dayOfYear = (153 * (month + (month > 2 ? -3 : 9)) + 2) / 5 + day - 1;
  moment.days =
    <i64>years * 365 + (years / 4 - years / 100 + years / 400) + dayOfYear - <i64>146_097 * 25_000 - 719_468;
  return month >= 1 && month <= 12 && day >= 1 && day <= monthLength;
}

function twoDigitsAt(at: usize): i32 {
  return <i32>load<u8>(at) * 10 + load<u8>(at, 1) - 0x30 * 11;
}

/** Nearly every date is written 2024-03-25. It looks at those ten bytes alone, and does not move on. */
export function readPlainDate(moment: Moment, at: usize): bool {
  const word = load<u64>(at) ^ 0x2d30_302d_3030_3030;
  const day = <u32>load<u16>(at, 8) ^ 0x3030;
  const strays = (word | (word + 0x7f76_767f_7676_7676) | day | (day + 0x7676)) & 0x8080_8080_8080_8080;
  const year = twoDigitsAt(at) * 100 + twoDigitsAt(at + 2);
  const month = twoDigitsAt(at + 5);
  const dayOfMonth = twoDigitsAt(at + 8);
  return !strays && inline.always(setDate(moment, year, month, dayOfMonth));
}

/** A cast also takes a year of few digits, and spaces or backslashes between the parts. */
function readIsoDate(moment: Moment, isCast: bool): bool {
  const at = moment.at;
  const hasEra = byteAt(at + 11, moment.end) === 0x28;
  if (at + 10 <= moment.end && !hasEra && readPlainDate(moment, at)) {
    moment.at += 10;
    return true;
  }
  const isNegative = skipByte(moment, MINUS);
  let year = readNumber(moment, isCast ? 1 : 4, 7);
  const separator = byteAt(moment.at++, moment.end);
  const isSeparator =
    separator === MINUS || separator === SLASH || (isCast && (separator === BACKSLASH || separator === SPACE));
  if (year < 0 || !isSeparator) return false;
  const month = readNumber(moment, 1, 2);
  if (!skipByte(moment, separator)) return false;
  const day = readNumber(moment, 1, 2);
  if (isNegative) year = -year;
  if (year > 0 && skipWord(moment, ' (bc)')) year = 1 - year;
  return setDate(moment, year, month, day);
}

/**
 * The pattern ends with a 0 byte, and has %Y, %y, %m, %b, %d and bytes that stand for themselves. Or it is %F: a date
 * as SQL writes it, but with the year in full.
 */
function readPatternDate(moment: Moment, pattern: usize): bool {
  let year = -1;
  let month = -1;
  let day = -1;
  for (; load<u8>(pattern); pattern++) {
    if (load<u8>(pattern) !== 0x25) {
      if (!skipByte(moment, load<u8>(pattern))) return false;
      continue;
    }
    const letter = load<u8>(++pattern);
    if (letter === 0x46) return readIsoDate(moment, false);
    if (letter === 0x64) day = readNumber(moment, 1, 2);
    else if (letter === 0x6d) month = readNumber(moment, 1, 2);
    else if (letter === 0x62) month = readMonthName(moment);
    else if (letter === 0x59) year = readNumber(moment, 4, 4);
    else {
      year = readNumber(moment, 2, 2);
      if (year >= 0) year += year >= 69 ? 1900 : 2000;
    }
  }
  return year >= 0 && setDate(moment, year, month, day);
}

function readFraction(moment: Moment): i32 {
  let nanoseconds = 0;
  for (let place = 100_000_000; digitAt(moment.at, moment.end) <= 9; place /= 10) {
    const digit = <i32>digitAt(moment.at++, moment.end);
    nanoseconds += digit * place;
    if (digit && place < 1000) moment.hasNanoseconds = true;
  }
  moment.nanoseconds = nanoseconds % 1000;
  return nanoseconds / 1000;
}

function readZone(moment: Moment): bool {
  moment.at = skipSpaces(moment.at, moment.end);
  moment.hasZone = moment.at < moment.end;
  return !moment.hasZone || readUtcName(moment) || readOffset(moment);
}

function readUtcName(moment: Moment): bool {
  return skipByte(moment, 0x5a) || skipWord(moment, 'utc') || skipWord(moment, 'gmt');
}

/** A name starts with a letter, and has only those signs that the names of zones have. */
export function readZoneName(moment: Moment): bool {
  const start = moment.at;
  for (; ; moment.at++) {
    const byte = lowerCase(byteAt(moment.at, moment.end));
    const isSign = byte - MINUS <= COLON - MINUS || byte === PLUS || byte === UNDERSCORE;
    if (byte - 0x61 >= 26 && !(isSign && moment.at > start)) break;
  }
  moment.zoneName = start;
  moment.zoneNameLength = moment.at - start;
  return moment.at > start;
}

export function readOffset(moment: Moment, fewestHourDigits: u32 = 2): bool {
  const isBehind = skipByte(moment, MINUS);
  if (!isBehind && !skipByte(moment, PLUS)) return false;
  let seconds = 0;
  for (let unit = 3600; unit > 0; unit /= 60) {
    const amount = readNumber(moment, unit === 3600 ? fewestHourDigits : 2, 2);
    if (amount < 0) return false;
    seconds += amount * unit;
    if (unit === 1 || !(skipByte(moment, COLON) || digitAt(moment.at, moment.end) <= 9)) break;
  }
  moment.offset = <i64>(isBehind ? -seconds : seconds) * 1_000_000;
  return true;
}

function readTime(moment: Moment): bool {
  const hour = readNumber(moment, 1, 2);
  if (!skipByte(moment, COLON)) return false;
  // As in DuckDB, a time may end in a colon.
  const minute = readNumber(moment, <u32>(moment.at < moment.end), 2);
  const hasSeconds = skipByte(moment, COLON);
  const second = hasSeconds ? readNumber(moment, <u32>(moment.at < moment.end), 2) : 0;
  const fraction = hasSeconds && skipByte(moment, PERIOD) ? readFraction(moment) : 0;
  moment.microseconds = <i64>((hour * 60 + minute) * 60 + second) * 1_000_000 + fraction;
  return hour >= 0 && <u32>minute < 60 && <u32>second < 60 && moment.microseconds <= MICROSECONDS_PER_DAY;
}

export function startScan(moment: Moment, start: usize, end: usize): void {
  moment.at = start;
  moment.end = end;
  moment.microseconds = moment.offset = 0;
  moment.nanoseconds = moment.zoneNameLength = 0;
  moment.hasNanoseconds = moment.hasZone = false;
}

/** Gives false unless all the text is a time of day, with or without a zone. */
export function scanTime(moment: Moment, start: usize, end: usize): bool {
  startScan(moment, start, end);
  return readTime(moment) && readZone(moment) && moment.at === end;
}

/** Reads a time such as 13:30 Europe/Rome. */
function scanTimeInZone(moment: Moment, start: usize, end: usize): bool {
  startScan(moment, start, end);
  if (!readTime(moment) || !skipByte(moment, SPACE)) return false;
  moment.at = skipSpaces(moment.at, end);
  return readZoneName(moment) && moment.at === end;
}

/** Reads a time such as 1:30 PM or 13:30 GMT+1, which spreadsheets and forms write and a cast does not take. */
function scanEverydayTime(moment: Moment, start: usize, end: usize): bool {
  const hour = MICROSECONDS_PER_DAY / 24;
  startScan(moment, start, end);
  if (!readTime(moment)) return false;
  moment.at = skipSpaces(moment.at, end);
  const isAfternoon = skipWord(moment, 'pm');
  if (isAfternoon || skipWord(moment, 'am')) {
    const written = moment.microseconds;
    if (written < hour || written >= 13 * hour) return false;
    moment.microseconds = (written % (12 * hour)) + (isAfternoon ? 12 * hour : 0);
  }
  moment.at = skipSpaces(moment.at, end);
  moment.hasZone = moment.at < end;
  const isNamed = readUtcName(moment);
  return moment.at === end || (readOffset(moment, isNamed ? 1 : 2) && moment.at === end);
}

/**
 * Gives false unless all the text is a date, with or without a time. A `datePattern` of 0 stands for the rules of a
 * cast, and only they let a zone or an offset be dropped by a caller that does not use it.
 */
export function scanMoment(
  moment: Moment,
  start: usize,
  end: usize,
  datePattern: usize,
  usesOffset: bool = false,
): bool {
  startScan(moment, start, end);
  if (!(datePattern ? readPatternDate(moment, datePattern) : readIsoDate(moment, true))) return false;
  moment.hasTime = moment.at < end;
  if (!moment.hasTime) return true;
  if (datePattern) skipByte(moment, COMMA);
  if (!skipByte(moment, SPACE) && !skipByte(moment, 0x54)) return false;
  const timeAt = skipSpaces(moment.at, end);
  // In a file, a time that ends in a colon has more likely been cut off.
  if (datePattern && load<u8>(end - 1) === COLON) return false;
  const takesZone = usesOffset || !datePattern;
  if (scanTime(moment, timeAt, end) || (datePattern && scanEverydayTime(moment, timeAt, end)))
    return takesZone || !moment.offset;
  return takesZone && scanTimeInZone(moment, timeAt, end);
}
