/** Room for the states that grow. A kernel that finds too little stops at its row, and is called again with more. */
@unmanaged
export class Pool {
  next: usize;
  end: usize;
  /** The bytes of the request that did not fit. */
  wanted: u32;
}

/** Gives zeroed bytes, or 0. */
export function takeFrom(pool: Pool, bytes: u32): usize {
  const block = pool.next;
  if (bytes > pool.end - block) {
    pool.wanted = bytes;
    return 0;
  }
  pool.next += bytes;
  return block;
}
