// The format of strftime and strptime, compiled to an array of steps.

/** What a step prints or reads. */
export enum FormatField {
  Literal,
  Year,
  YearOfCentury,
  Month,
  Day,
  DayOfYear,
  Hour,
  HourOfTwelve,
  Minute,
  Second,
  Fraction,
  Weekday,
  IsoWeekday,
  IsoYear,
  IsoWeek,
  WeekFromSunday,
  WeekFromMonday,
  Offset,
  Zone,
  MonthName,
  DayName,
  Meridiem,
}

@unmanaged
export class FormatStep {
  field: u8;
  /** The digits of a number, the most letters of a name, or the byte of a literal. */
  size: u8;
  isPadded: bool;
}

/** The most bytes that a step prints, and the length of `-infinity`. */
export const MAX_STEP_BYTES: u32 = 9;

export function stepAt(steps: usize, index: u32): FormatStep {
  return changetype<FormatStep>(steps + index * offsetof<FormatStep>());
}

const MONTH_NAMES =
  'January  February March    April    May      June     July     August   SeptemberOctober  November December ';
const DAY_NAMES = 'Sunday   Monday   Tuesday  WednesdayThursday Friday   Saturday ';
const MERIDIEMS = 'AM       PM       ';

function namesOf(field: FormatField): string {
  if (field === FormatField.MonthName) return MONTH_NAMES;
  return field === FormatField.DayName ? DAY_NAMES : MERIDIEMS;
}

export function nameCount(field: FormatField): u32 {
  return <u32>namesOf(field).length / MAX_STEP_BYTES;
}

/** A letter of one of the step's names, or 0 past its end. */
export function letterOf(step: FormatStep, name: u32, index: u32): u32 {
  if (index >= step.size) return 0;
  const letter = <u32>load<u16>(changetype<usize>(namesOf(step.field)) + ((name * MAX_STEP_BYTES + index) << 1));
  return letter === 0x20 ? 0 : letter;
}

/** The nanoseconds that the last digit of a fraction stands for. */
export function unitOfFraction(digits: u32): u32 {
  let unit: u32 = 1;
  for (let place = digits; place < 9; place++) unit *= 10;
  return unit;
}
