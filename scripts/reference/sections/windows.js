export const title = 'Window functions';
export const functions = {
  row_number: ["The row's position in its partition, from 1.", 'row_number() OVER (ORDER BY y)'],
  rank: ['The position of the first of its peers.', 'rank() OVER (ORDER BY x)'],
  dense_rank: ['The rank without gaps.', 'dense_rank() OVER (ORDER BY x)'],
  percent_rank: ['(rank - 1) / (rows in the partition - 1).', 'percent_rank() OVER (ORDER BY x)'],
  cume_dist: ['The share of the partition up to its last peer.', 'cume_dist() OVER (ORDER BY x)'],
  ntile: ['Which of so many nearly equal parts the row is in.', 'ntile(3) OVER (ORDER BY y)'],
  lag: ['The value so many rows earlier (1 by default), or else the third argument.', 'lag(y, 1, 0) OVER (ORDER BY y)'],
  lead: ['As `lag`, but later.', 'lead(y) OVER (ORDER BY y)'],
  first_value: ['The value in the first row of the frame.', 'first_value(s) OVER (PARTITION BY x ORDER BY y)'],
  last_value: ['The value in the last row of the frame.', 'last_value(s) OVER (ORDER BY x)'],
  nth_value: ['The value in the nth row of the frame, from 1.', 'nth_value(s, 2) OVER (ORDER BY y)'],
};
