import { copyBytes } from '../memory/bytes';
import { bytesOf, makeString, StringView, viewAt } from '../vector/string-view';

/** How far `joinStrings` has come. It starts as zeros. */
@unmanaged
export class Joining {
  group: u32;
  /** The next string to append, counted through all the groups. */
  next: u32;
  /** The first string of this group, and where its text starts. */
  groupFirst: u32;
  groupStart: u32;
  bytes: u32;
}

function appendString(job: Joining, view: StringView, text: usize): void {
  copyBytes(text + job.bytes, bytesOf(view), view.length);
  job.bytes += view.length;
}

export function totalLength(views: usize, count: u32): f64 {
  let total: u64 = 0;
  for (let row: u32 = 0; row < count; row++) total += viewAt(views, row).length;
  return <f64>total;
}

/**
 * Joins each group's strings in `text`. The groups' strings lie one group after another, and `counts` says how many
 * each has. It takes up to `budget` strings in one call, and returns whether all groups are done.
 */
export function joinStrings(
  job: Joining,
  views: usize,
  counts: usize,
  count: u32,
  separator: StringView,
  text: usize,
  out: usize,
  budget: u32,
): bool {
  const end = job.next + budget;
  for (; job.group < count; job.group++) {
    for (const size = load<u32>(counts + (job.group << 3)); job.next - job.groupFirst < size; job.next++) {
      if (job.next === end) return false;
      if (job.next > job.groupFirst) appendString(job, separator, text);
      appendString(job, viewAt(views, job.next), text);
    }
    makeString(viewAt(out, job.group), text + job.groupStart, job.bytes - job.groupStart);
    job.groupFirst = job.next;
    job.groupStart = job.bytes;
  }
  return true;
}
