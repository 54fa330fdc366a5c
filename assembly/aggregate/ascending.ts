import { Physical } from '../vector/physical';
import { appendRecords, GroupPage, GroupTable } from './group-table';

function numberRuns<T>(table: GroupTable, stride: u32, keys: usize, count: u32, groups: usize, addedRows: usize): i32 {
  const last = table.lastRecord;
  const beforeAdded = changetype<GroupPage>(table.lastPage).end - stride;
  let previous = last ? load<T>(last) : load<T>(keys);
  let added = <u32>(last === 0);
  store<u32>(addedRows, 0);
  for (let row: u32 = 0; row < count; row++) {
    const key = load<T>(keys + row * sizeof<T>());
    if (key < previous) return -1;
    store<u32>(addedRows + (added << 2), row);
    added += <u32>(key !== previous);
    store<usize>(groups + (row << 2), added ? beforeAdded + added * stride : last);
    previous = key;
  }
  appendRecords(table, stride, added);
  return added;
}

/**
 * `probeGroups` for one integer key that has never decreased: a row is in the last group or opens the next, so no slot
 * is needed. Returns -1, with the table unchanged, if a key does decrease. `addedRows` has room for one row more.
 */
export function appendAscending(
  table: GroupTable,
  stride: u32,
  physical: Physical,
  keys: usize,
  count: u32,
  groups: usize,
  addedRows: usize,
): i32 {
  if (physical === Physical.I32) return numberRuns<i32>(table, stride, keys, count, groups, addedRows);
  return numberRuns<i64>(table, stride, keys, count, groups, addedRows);
}
