// A split lists the records of an aggregation's tables by partition. For each table it holds the address of a block:
// where each partition's list ends, the lists, and then their hashes. A DISTINCT pair goes by the hash of its group.

import type { Steps } from '../../types/steps.js';
import { MAX_CHUNK_ROWS } from '../../wasm/chunk.js';
import type { Heap, Pointer } from '../../wasm/heap.js';
import type { Scratch } from '../../wasm/scratch.js';
import { readWordList, writeWordList } from '../../wasm/word-list.js';
import type { Aggregation } from './aggregation.js';
import type { GroupTable } from './group-table.js';
import { gatherRecords, type HashedList, type Records } from './records.js';

/** `partitionCount` is a power of two. The aggregation owns the split. */
export function* splitAggregation(aggregation: Aggregation, partitionCount: number, scratch: Scratch): Steps<Pointer> {
  const { layout, groups, tables } = aggregation;
  const { keys } = groups.layout;
  const blocks: Pointer[] = [];
  for (const [index, table] of tables.entries()) {
    const valueCount = layout.distinctInputs[index - 1]?.columns.length;
    const hashesOf = (records: Records): Pointer => {
      const { count } = records;
      const owners =
        table === groups
          ? records
          : gatherRecords(
              { addresses: table.layout.keys.read(records, scratch)[valueCount].data, count },
              keys.bytes,
              scratch,
            );
      return keys.hash(keys.read(owners, scratch), count, scratch);
    };
    blocks.push(yield* splitTable(table, partitionCount, hashesOf, scratch));
  }
  return writeWordList(scratch.heap, aggregation.address, blocks);
}

function* splitTable(
  table: GroupTable,
  partitionCount: number,
  hashesOf: (records: Records) => Pointer,
  scratch: Scratch,
): Steps<Pointer> {
  const { heap } = scratch;
  const block = heap.allocate(table.address, (partitionCount + 2 * table.groupCount) * 4);
  const hashes = heap.allocate(block, table.groupCount * 4);
  heap.kernels.clearBytes(block, partitionCount * 4);
  let next = hashes;
  for (const records of table.scan(MAX_CHUNK_ROWS)) {
    scratch.reset();
    heap.copy(next, hashesOf(records), records.count * 4);
    heap.kernels.countPartitions(next, records.count, partitionCount, block);
    next += records.count * 4;
    yield;
  }
  for (let partition = 0, start = block + partitionCount * 4; partition < partitionCount; partition++) {
    const size = heap.get(block + partition * 4);
    heap.set(block + partition * 4, start);
    start += size * 4;
  }
  next = hashes;
  for (const { first, stride, count } of table.scan(MAX_CHUNK_ROWS)) {
    heap.kernels.listInPartitions(next, count, partitionCount, block, first, stride, table.groupCount * 4);
    next += count * 4;
    yield;
  }
  heap.free(hashes);
  return block;
}

/** The records of one partition, for each table. */
export function listPartition(heap: Heap, split: Pointer, partitionCount: number, partition: number): HashedList[] {
  return readWordList(heap, split).map((block) => {
    const addresses = partition === 0 ? block + partitionCount * 4 : heap.get(block + (partition - 1) * 4);
    const listBytes = heap.get(block + (partitionCount - 1) * 4) - (block + partitionCount * 4);
    return { addresses, hashes: addresses + listBytes, count: (heap.get(block + partition * 4) - addresses) / 4 };
  });
}
