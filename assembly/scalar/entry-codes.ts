/** `met` has a byte for each code. Lists the first row of each code that is new, and returns their number. */
export function listNewCodes(met: usize, codes: usize, count: u32, rows: usize): u32 {
  let found: u32 = 0;
  for (let row: u32 = 0; row < count; row++) {
    const flag = met + load<u32>(codes + (row << 2));
    store<u32>(rows + (found << 2), row);
    found += <u32>load<u8>(flag) ^ 1;
    store<u8>(flag, 1);
  }
  return found;
}

/**
 * `marks` has a word for each code. Gives each row's code the mark of its group, or 1 where `groups` is 0. Lists the
 * rows whose code had another mark, and returns their number.
 */
export function markCodes(marks: usize, codes: usize, groups: usize, count: u32, rows: usize): u32 {
  let found: u32 = 0;
  for (let row: u32 = 0; row < count; row++) {
    const address = marks + (load<u32>(codes + (row << 2)) << 2);
    const mark = groups ? load<u32>(groups + (row << 2)) : 1;
    store<u32>(rows + (found << 2), row);
    found += <u32>(load<u32>(address) !== mark);
    store<u32>(address, mark);
  }
  return found;
}
