/** For each order, the SQL of the key of row `range` among `rows`. Keys are below `rows`. */
export const KEY_ORDERS = {
  // The factor is a prime, so every key occurs once.
  shuffled: (rows: number): string => `range * 1000000007 % ${rows}`,
  equal: (): string => '7',
  sorted: (): string => 'range',
  reversed: (rows: number): string => `${rows} - 1 - range`,
} as const;

export type KeyOrder = keyof typeof KEY_ORDERS;

/** Rows of an `id` that counts up, and a key `k`. */
export function keyedRows(order: KeyOrder, rows: number): string {
  return `SELECT range AS id, (${KEY_ORDERS[order](rows)})::BIGINT AS k FROM range(${rows})`;
}
