import { MorselError } from '../../types/errors.js';

/** The first choice of each is its default. */
export interface RowOptions {
  /** `'auto'` gives a number where that is exact, and a bigint beyond. */
  bigints?: 'auto' | 'always' | 'string';
  /** `'number'` gives the nearest number. */
  decimals?: 'number' | 'string';
  /** For DATE, TIMESTAMP and TIMESTAMPTZ. A Date holds whole milliseconds. */
  timestamps?: 'date' | 'string';
  rowMode?: 'object' | 'array';
}

function checkChoice(option: keyof RowOptions, value: unknown, ...choices: unknown[]): void {
  if (value === undefined || choices.includes(value)) return;
  const given = typeof value === 'string' ? `'${value}'` : `a value of type ${typeof value}`;
  throw new MorselError('BINDER', `The option ${option} must be '${choices.join("' or '")}', not ${given}`);
}

export function checkRowOptions({ bigints, decimals, timestamps, rowMode }: RowOptions): void {
  checkChoice('bigints', bigints, 'auto', 'always', 'string');
  checkChoice('decimals', decimals, 'number', 'string');
  checkChoice('timestamps', timestamps, 'date', 'string');
  checkChoice('rowMode', rowMode, 'object', 'array');
}
