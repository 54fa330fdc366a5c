import { HeapState, theHeap } from './block';

/** What one query holds, and may hold. It lies at the start of the query's arena. */
@unmanaged
export class Account {
  /** The bytes of the account's blocks, and those that it has reserved. */
  held: u32;
  /** The most that it may hold. */
  allowance: u32;
  /** The most that it must leave free for other queries. */
  margin: u32;
  /** What it would have held with the largest request that was refused, or 0. */
  wanted: u32;
  /** The most that others held at a refusal. */
  bytesHeldByOthers: u32;
  /** The query's drivers stop while the account holds more than this. The allocator does not read this. */
  pauseAbove: u32;
}

// A small query leaves a small margin, so it still runs when large ones have been stopped.
const MARGIN_PER_HELD_BYTE: u64 = 16;

/** The memory of queries and results, which comes back when they end. */
export function workingBytes(): f64 {
  const heap = theHeap();
  return <f64>heap.used - <f64>heap.stored - <f64>heap.loose;
}

/** The memory of every version of every table. */
export function storedBytes(): f64 {
  return <f64>theHeap().stored;
}

/** Whether the account is a query's. The heap's own two accounts are a bare `held`, and have no limits. */
function isOfQuery(account: usize): bool {
  return account > changetype<usize>(theHeap()) + offsetof<HeapState>();
}

function crowdOf(account: Account): u32 {
  const heap = theHeap();
  return heap.used - heap.stored - heap.loose - account.held;
}

export function charge(account: usize, bytes: u32): void {
  changetype<Account>(account).held += bytes;
}

export function credit(account: usize, bytes: u32): void {
  changetype<Account>(account).held -= bytes;
}

export function canAfford(address: usize, bytes: u64): bool {
  const heap = theHeap();
  const room = <u64>(heap.limit - heap.used);
  if (!isOfQuery(address)) return bytes <= room;
  const account = changetype<Account>(address);
  const wanted = bytes + account.held;
  const margin = min(<u64>min(account.margin, crowdOf(account)), wanted * MARGIN_PER_HELD_BYTE);
  return wanted <= account.allowance && bytes + margin <= room;
}

export function noteRefusal(address: usize, bytes: u64): void {
  if (!isOfQuery(address)) return;
  const account = changetype<Account>(address);
  account.wanted = max(account.wanted, <u32>min(bytes + account.held, <u64>u32.MAX_VALUE));
  account.bytesHeldByOthers = max(account.bytesHeldByOthers, crowdOf(account));
}
