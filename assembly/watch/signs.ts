// A row of a change has a sign, an `i32`: 1 if it comes, -1 if it goes, and 0 if it is to be passed over.

/** Where `signs` is 0, every row comes. */
export function signAt(signs: usize, row: u32): i64 {
  return signs ? load<i32>(signs + (row << 2)) : 1;
}
