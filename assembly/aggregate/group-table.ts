// A group is a record that never moves: its keys, then its aggregates' states. Slots lead from hashes to records.
// No two slots hold the same hash, so probing and growing never read a record. A key whose hash belongs to another
// key tries the next hash of a fixed sequence.

@unmanaged
export class GroupTable {
  slots: usize;
  /** A power of two, at least twice `groupCount`. It is 0 while groups are found without hashes. */
  slotCount: u32;
  groupCount: u32;
  firstPage: usize;
  lastPage: usize;
  lastRecord: usize;
  /** This is 1 once the groups have been left to a directory, which adds them in any order. */
  hasHadDirectory: u32;
}

/** Records follow this header. */
@unmanaged
export class GroupPage {
  next: usize;
  /** The address just past the page's last record. */
  end: usize;
  limit: usize;
  unused: u32;
}

@unmanaged
export class GroupSlot {
  hash: u32;
  /** The address of the group's record, or 0 in an empty slot. */
  record: usize;
}

/** A search starts at a bucket of this many slots, and tests them all at once. A bucket fills from its start. */
const BUCKET_SLOTS: u32 = 4;

/** The first slot of a hash's bucket. The high bits choose it, so that growing reads and writes in order. */
function homeOf(hash: u32, slotCount: u32): u32 {
  return (hash >> (clz(slotCount) + 1)) & ~(BUCKET_SLOTS - 1);
}

function slotAt(slots: usize, index: u32): GroupSlot {
  return changetype<GroupSlot>(slots + (index << 3));
}

/** A bit for each slot of the bucket that holds the hash or is empty. */
function candidatesIn(bucket: usize, hash: u32): u32 {
  const first = v128.load(bucket);
  const second = v128.load(bucket, 16);
  const holds = i32x4.eq(v128.shuffle<i32>(first, second, 0, 2, 4, 6), i32x4.splat(hash));
  const isEmpty = i32x4.eq(v128.shuffle<i32>(first, second, 1, 3, 5, 7), i32x4.splat(0));
  return i32x4.bitmask(v128.or(holds, isEmpty));
}

/** The slot that holds the hash, or the empty one where it belongs. */
function findSlot(slots: usize, slotCount: u32, hash: u32): GroupSlot {
  let index = homeOf(hash, slotCount);
  let candidates = inline.always(candidatesIn(slots + (index << 3), hash));
  while (!candidates) {
    index = (index + BUCKET_SLOTS) & (slotCount - 1);
    candidates = inline.always(candidatesIn(slots + (index << 3), hash));
  }
  return slotAt(slots, index + ctz(candidates));
}

/** Looks at each row's first bucket only, with no branch, so that cache misses overlap. A miss gets the group 0. */
function probeHomeSlots(slots: usize, slotCount: u32, hashes: usize, count: u32, groups: usize): void {
  for (let offset: u32 = 0; offset < count << 2; offset += 4) {
    const hash = load<u32>(hashes + offset);
    const bucket = slots + (homeOf(hash, slotCount) << 3);
    const slot = slotAt(bucket, ctz(inline.always(candidatesIn(bucket, hash)) | (1 << (BUCKET_SLOTS - 1))));
    store<usize>(groups + offset, slot.record & (0 - <usize>(slot.hash === hash)));
  }
}

/** Lists the rows whose group is 0, and returns their number. */
export function listMisses(groups: usize, count: u32, missed: usize): u32 {
  let row: u32 = 0;
  while (row < count && i32x4.all_true(v128.load(groups + (row << 2)))) row += 4;
  let missCount: u32 = 0;
  for (; row < count; row++) {
    store<u32>(missed + (missCount << 2), row);
    missCount += <u32>(load<usize>(groups + (row << 2)) === 0);
  }
  return missCount;
}

/** Adds zeroed records to the last page. */
export function appendRecords(table: GroupTable, stride: u32, count: u32): void {
  if (!count) return;
  const page = changetype<GroupPage>(table.lastPage);
  memory.fill(page.end, 0, count * stride);
  page.end += count * stride;
  table.lastRecord = page.end - stride;
  table.groupCount += count;
}

/**
 * Writes to `groups` the record of each row's hash, and appends a zeroed record for each new hash. The slots and the
 * last page must have room for `count` more. Returns how many it added, and lists in `addedRows` the row behind each.
 */
export function probeGroups(
  table: GroupTable,
  stride: u32,
  hashes: usize,
  count: u32,
  groups: usize,
  addedRows: usize,
): u32 {
  const slots = table.slots;
  const slotCount = table.slotCount;
  const end = changetype<GroupPage>(table.lastPage).end;
  probeHomeSlots(slots, slotCount, hashes, count, groups);
  const missCount = listMisses(groups, count, addedRows);
  let added: u32 = 0;
  let lastHash: u32 = 0;
  let lastRecord: usize = 0;
  for (let miss: u32 = 0; miss < missCount; miss++) {
    const row = load<u32>(addedRows + (miss << 2));
    const hash = load<u32>(hashes + (row << 2));
    // Logs have runs of one key, and it is slow to load a whole bucket just after a part of it was stored.
    if (hash === lastHash && lastRecord) {
      store<usize>(groups + (row << 2), lastRecord);
      continue;
    }
    const slot = inline.always(findSlot(slots, slotCount, hash));
    // Whether a group is new is as good as random, so this writes the same fields either way.
    const isNew = <u32>(slot.record === 0);
    const record = slot.record | ((end + added * stride) & (0 - isNew));
    slot.hash = hash;
    slot.record = record;
    store<u32>(addedRows + (added << 2), row);
    store<usize>(groups + (row << 2), record);
    added += isNew;
    lastHash = hash;
    lastRecord = record;
  }
  appendRecords(table, stride, added);
  return added;
}

/** Gives slots to records that have none, and whose keys all differ. */
export function enterRecords(slots: usize, slotCount: u32, hashes: usize, count: u32, first: usize, stride: u32): void {
  for (let row: u32 = 0; row < count; row++) {
    let hash = load<u32>(hashes + (row << 2));
    let slot = inline.always(findSlot(slots, slotCount, hash));
    while (slot.record) {
      hash = nextHash(hash);
      slot = findSlot(slots, slotCount, hash);
    }
    slot.hash = hash;
    slot.record = first + row * stride;
  }
}

/** Steps along a sequence that visits every 32-bit number. */
function nextHash(hash: u32): u32 {
  return hash * 0x2c9277b5 + 0x61c88647;
}

export function advanceHashes(hashes: usize, count: u32): void {
  for (let row: u32 = 0; row < count; row++) {
    store<u32>(hashes + (row << 2), nextHash(load<u32>(hashes + (row << 2))));
  }
}

/** Sets `groups[rows[i]]` to `records[i]`, for each i. */
export function scatterGroups(records: usize, rows: usize, count: u32, groups: usize): void {
  for (let index: u32 = 0; index < count; index++) {
    store<usize>(groups + (load<u32>(rows + (index << 2)) << 2), load<usize>(records + (index << 2)));
  }
}

export function clearSlots(slots: usize, count: u32): void {
  memory.fill(slots, 0, count << 3);
}

/** Enters some old slots into a larger array. They are overwritten on the way. */
export function moveSlots(oldSlots: usize, count: u32, slots: usize, slotCount: u32): void {
  // Packing them first spares a branch that would go either way at random.
  let used: u32 = 0;
  for (let index: u32 = 0; index < count; index++) {
    const isUsed = slotAt(oldSlots, index).record !== 0;
    store<u64>(oldSlots + (used << 3), load<u64>(oldSlots + (index << 3)));
    used += <u32>isUsed;
  }
  for (let index: u32 = 0; index < used; index++) {
    const hash = slotAt(oldSlots, index).hash;
    const slot = inline.always(findSlot(slots, slotCount, hash));
    slot.hash = hash;
    slot.record = slotAt(oldSlots, index).record;
  }
}
