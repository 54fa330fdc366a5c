/** `met` has a byte for each code. Lists each code that is new, and returns their number. */
export function listNewCodes(met: usize, codes: usize, count: u32, newCodes: usize): u32 {
  let found: u32 = 0;
  for (let row: u32 = 0; row < count; row++) {
    const code = load<u32>(codes + (row << 2));
    const flag = met + code;
    if (load<u8>(flag)) continue;
    store<u8>(flag, 1);
    store<u32>(newCodes + (found++ << 2), code);
  }
  return found;
}
