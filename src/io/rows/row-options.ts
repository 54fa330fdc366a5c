/** The first choice of each is its default. */
export interface RowOptions {
  /**
   * How BIGINT, and DECIMAL of scale 0, are given. `'auto'` gives a number where that is exact, and a bigint beyond.
   */
  bigints?: 'auto' | 'always' | 'string';
  /** `'number'` gives the nearest number, but leaves a DECIMAL of scale 0 to `bigints`. The others cover every scale. */
  decimals?: 'number' | 'string' | 'double';
  /** The form of DATE, TIMESTAMP and TIMESTAMPTZ values. A Date holds whole milliseconds. */
  timestamps?: 'date' | 'string';
  rowMode?: 'object' | 'array';
}
