/**
 * Parquet's INTERVAL has no sign and no microseconds. A column that needs them is written as text, and this key of the
 * file's metadata lists the positions of such columns among the leaves.
 */
export const INTERVALS_AS_TEXT = 'morseldb.intervals';
