// How much room a file gives to its log, and when it tidies up.

import { FIRST_FREE } from './free-space.js';

/**
 * Only manifests are written before this position. So there is room for the next one when the disk is full, and rows
 * can be deleted.
 */
export const RESERVE_END: number = FIRST_FREE + 2 ** 16;

/** Some hundreds of small commits fit, so checkpoints add under a hundredth to their flushes. */
const MIN_LOG_BYTES = 2 ** 18;
/** Opening a file after a crash reads all its log. */
const MAX_LOG_BYTES = 2 ** 23;
const LOG_SHARE_OF_DATA = 1 / 16;
/** A checkpoint writes the whole manifest, so it must be rare beside that. */
const MANIFESTS_PER_LOG = 8;
/** Rows that are only in the log cannot be evicted. */
const LOG_SHARE_OF_MEMORY = 1 / 16;

/** Rowsets that would take more of the log go straight to extents, and are so written once only. */
export const MAX_RECORD_SHARE: number = 1 / 4;

/** When the disk is full, a manifest may itself hold the rows that were in the log, up to this size. */
export const MAX_FRUGAL_BYTES: number = MIN_LOG_BYTES;

/** The size of the log is a power of two, so that a log is seldom made anew. */
export function logBytesFor(dataBytes: number, manifestBytes: number, memoryLimit: number): number {
  const wanted = Math.max(dataBytes * LOG_SHARE_OF_DATA, manifestBytes * MANIFESTS_PER_LOG);
  const bytes = Math.max(MIN_LOG_BYTES, Math.min(wanted, MAX_LOG_BYTES, memoryLimit * LOG_SHARE_OF_MEMORY));
  return 2 ** Math.floor(Math.log2(bytes));
}

export function isLogSuitable(length: number, wantedBytes: number): boolean {
  return length >= wantedBytes && length <= 4 * wantedBytes;
}

const TOLERATED_SHARE = 1 / 8;

/** Extents that the log has dropped are free only after a checkpoint. */
export function isWorthACheckpoint(deadBytes: number, liveBytes: number, manifestBytes: number): boolean {
  return deadBytes > Math.max(MIN_LOG_BYTES, liveBytes * TOLERATED_SHARE, manifestBytes);
}

/** Each round of moves opens gaps for the next, and few are left after some rounds. */
export const MAX_MOVE_ROUNDS = 4;

export function isWorthMoving(end: number, idealEnd: number): boolean {
  return end > idealEnd * (1 + TOLERATED_SHARE / 2);
}

/** Gaps that no segment fits close only if all that follows them is written twice, which takes more waste to repay. */
export function isWorthRewriting(end: number, idealEnd: number): boolean {
  return end > idealEnd * (1 + TOLERATED_SHARE);
}
