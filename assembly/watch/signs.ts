// A row of a change has a sign, an `i32`: 1 if it comes, -1 if it goes, and 0 if it is to be passed over.

/** The sign of a row: whether it comes or goes. If `signs` is 0, every row comes. */
export function signAt(signs: usize, row: u32): i64 {
  return signs ? load<i32>(signs + (row << 2)) : 1;
}

/** Lists the rows whose sign is not 0, and returns their number. */
export function listSigned(signs: usize, count: u32, rows: usize): u32 {
  let listed: u32 = 0;
  for (let row: u32 = 0; row < count; row++) if (signAt(signs, row)) store<u32>(rows + (listed++ << 2), row);
  return listed;
}
