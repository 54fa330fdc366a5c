/** `met` has a byte for each code. Lists the first row of each code that is new, and returns their number. */
export function listNewCodes(met: usize, codes: usize, count: u32, rows: usize): u32 {
  let found: u32 = 0;
  for (let row: u32 = 0; row < count; row++) {
    const flag = met + load<u32>(codes + (row << 2));
    if (load<u8>(flag)) continue;
    store<u8>(flag, 1);
    store<u32>(rows + (found++ << 2), row);
  }
  return found;
}
