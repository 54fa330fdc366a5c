import type { SampleRecord, Split } from './sample.js';

export interface Dialect extends Split {
  /** The number of fields that most records have. */
  readonly width: number;
}

interface Candidate extends Dialect {
  /** Compared in order, and the greater wins. */
  readonly merits: readonly number[];
}

/** Separators that the split left inside fields, decimal commas aside. */
function strayDelimiters({ records }: Split): number {
  const fields = records.flatMap((record) => record.fields).filter((field) => !/^\s*-?\d+,\d+\s*$/.test(field));
  return fields.join('').replace(/[^\t;|,]+/g, '').length;
}

/** Gives nothing when the delimiter only turns up here and there, as it might inside the values of one column. */
function assess(split: Split, declaredWidth: number | undefined): Candidate | undefined {
  const widths = split.records.map(({ fields }) => fields.length);
  const countOf = (wanted: number): number => widths.filter((width) => width === wanted).length;
  const [width] = widths.filter((count) => count > 1).sort((left, right) => countOf(right) - countOf(left));
  if (width === undefined) return undefined;
  const first = widths.indexOf(width);
  const matches = countOf(width);
  const misfits = widths.length - first - matches;
  if (widths[0] === 1 && (matches < 2 || matches <= misfits)) return undefined;
  const isWhole = split.brokenField === undefined;
  const merits = [Number(width === declaredWidth), matches - misfits, Number(isWhole), -strayDelimiters(split)];
  return { ...split, width, merits };
}

function byMerit(left: Candidate, right: Candidate): number {
  return right.merits.map((merit, index) => merit - left.merits[index]).find((difference) => difference !== 0) ?? 0;
}

/** The split that makes the most regular table. A file of one column takes the last, which is by commas. */
export function chooseDialect(splits: readonly Split[], declaredWidth: number | undefined): Dialect {
  const candidates = declaredWidth === 1 ? [] : splits.flatMap((split) => assess(split, declaredWidth) ?? []);
  // With a broken quote in the first row, the delimiter that leads up to it is the best clue.
  const fallback =
    splits.find(({ records, brokenField }) => !records.length && brokenField) ?? splits[splits.length - 1];
  return candidates.sort(byMerit)[0] ?? { ...fallback, width: 1 };
}

/** Whether a space follows every separator, as in `a, b, c`. Such spaces lay the table out, and are no part of it. */
export function isSpaced(records: readonly SampleRecord[], delimiter: string): boolean {
  const hasSpaces = ({ text }: SampleRecord): boolean => {
    const [, ...later] = text.replace(/"[^"]*"/g, '_').split(delimiter);
    return later.every((field) => field === '' || field.startsWith(' '));
  };
  return records.length > 1 && records[0].text.includes(`${delimiter} `) && records.every(hasSpaces);
}
