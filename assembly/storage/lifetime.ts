import { dropReference, free, release, retain } from '../memory/allocator';
import { HeapState, theHeap } from '../memory/block';
import { Rowset, segmentOf } from './layout';

/** A rowset that has references holds one to each of its segments. Before that it owns those that were written for it. */
export function retainRowset(rowset: Rowset): void {
  const address = changetype<usize>(rowset);
  if (!retain(address)) return;
  for (let column: u32 = 0; column < rowset.columnCount; column++)
    retain(changetype<usize>(segmentOf(address, column)));
}

export function releaseRowset(rowset: Rowset): void {
  const address = changetype<usize>(rowset);
  if (!dropReference(address)) return;
  for (let column: u32 = 0; column < rowset.columnCount; column++)
    release(changetype<usize>(segmentOf(address, column)));
  free(address);
}

/** An array of delete pages that has references holds one to each of its pages, as a rowset does to its segments. */
export function retainDeletes(deletes: usize, pageCount: u32): void {
  if (!retain(deletes)) return;
  for (let place = deletes; place < deletes + (pageCount << 2); place += 4)
    if (load<usize>(place)) retain(load<usize>(place));
}

export function releaseDeletes(deletes: usize, pageCount: u32): void {
  if (!dropReference(deletes)) return;
  for (let place = deletes; place < deletes + (pageCount << 2); place += 4)
    if (load<usize>(place)) release(load<usize>(place));
  free(deletes);
}

/** An id for a table or a rowset. Unlike a name or an address, it is never given again. */
export function nextId(): f64 {
  return <f64>(atomic.add<u64>(changetype<usize>(theHeap()), 1, offsetof<HeapState>('lastId')) + 1);
}
