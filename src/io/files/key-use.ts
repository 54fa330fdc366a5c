import { didYouMean, editDistance } from '../../types/nearest-match.js';
import type { Column } from '../../types/sql-type.js';
import { plainName } from './match-columns.js';
import type { Source } from './source.js';

type Named = Pick<Source, 'error'>;

/** How the keys of one whole file met the declared columns. */
export interface KeyMatch {
  readonly filled: readonly string[];
  readonly unfilled: readonly string[];
  /** The keys that name no column. */
  readonly unused: readonly string[];
}

function unfilledError(source: Named, column: string, unused: readonly string[]): Error {
  const problem = `no key is the name of a column "${column}", and some keys fill no column.`;
  const advice = 'If there are no such values, leave it out of the list of columns';
  return source.error('IO', `${problem}${didYouMean(column, unused, true)} ${advice}`);
}

/** One slip is allowed for each three letters, and two at most. */
function isMisspelling(key: string, column: string): boolean {
  const [given, wanted] = [plainName(key), plainName(column)];
  const slips = Math.min(Math.floor(wanted.length / 3), 2);
  return Math.abs(given.length - wanted.length) <= slips && editDistance(given, wanted) <= slips;
}

/** A file may lack a column and have keys to spare, but not if it fills none, or a spare key is nearly the missing name. */
export function checkKeys(source: Named, { filled, unfilled, unused }: KeyMatch): void {
  const column = unfilled.find((name) => unused.some((key) => filled.length === 0 || isMisspelling(key, name)));
  if (column !== undefined) throw unfilledError(source, column, unused);
}

/** Over all the files of a `COPY`, a column that is never filled beside a key that is never used means lost values. */
export class KeyUse {
  private readonly filled = new Set<string>();
  private spare?: { readonly source: Named; readonly keys: readonly string[] };

  constructor(private readonly columns: readonly Column[]) {}

  add(source: Named, { filled, unused }: KeyMatch): void {
    for (const name of filled) this.filled.add(name);
    if (unused.length > 0) this.spare ??= { source, keys: unused };
  }

  /** Call this once every file has been added. */
  check(): void {
    const column = this.columns.find(({ name }) => !this.filled.has(name));
    if (column && this.spare) throw unfilledError(this.spare.source, column.name, this.spare.keys);
  }
}
