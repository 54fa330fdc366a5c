/**
 * Settles whether a driver that was sent to a worker runs there, or is taken back. It is not in linear memory, since the
 * worker may come to the message after the query has been freed.
 */
export type DriverClaim = Int32Array;

export function newClaim(): DriverClaim {
  return new Int32Array(new SharedArrayBuffer(Int32Array.BYTES_PER_ELEMENT));
}

/** Only the first thread to try succeeds. */
export function tryClaim(claim: DriverClaim): boolean {
  return Atomics.exchange(claim, 0, 1) === 0;
}
