import type { ColumnId, LogicalNode, RecursionNode } from '../logical.js';
import type { Flow, Loop, SpecBuilder } from './flow.js';
import type { Lower } from './lower-join.js';
import { readParcels } from './lower-shared.js';

export function lowerRecursion(
  builder: SpecBuilder,
  { table, branches, ids, isDistinct, keyed }: RecursionNode,
  lower: Lower,
): Flow {
  const lowerBranch = (position: number): Flow =>
    lower(branches[position].node, new Set(branches[position].ids)).project(branches[position].ids);
  const flow = lowerBranch(0).gather();
  const [workingSlot, resultSlot] = [builder.newSlot(), builder.newSlot()];
  const recurringSlot = table.isRecurringRead ? builder.newSlot() : undefined;
  const loop: Loop = {
    number: builder.loops.length,
    table,
    workingSlot,
    recurringSlot,
    parent: builder.loop,
    after: flow.after,
  };
  builder.loops.push(loop);
  builder.within(loop, () =>
    lowerBranch(1).end({ kind: 'sharedSink', title: `Add to ${table.name}`, slot: resultSlot }, true),
  );
  const title = `Recursion ${table.name}${keyed ? ', keyed' : ''}${isDistinct ? ', distinct' : ''}, by step ${loop.number + 1}`;
  const types = builder.typesOf(branches[0].ids);
  const rounds = { title, loop: loop.number, types, isDistinct, workingSlot, recurringSlot, resultSlot };
  return flow.add(keyed ? { kind: 'keyedRecursion', ...rounds, key: keyed } : { kind: 'recursion', ...rounds }, ids);
}

export function lowerWorkingTable(
  builder: SpecBuilder,
  { table, isRecurring, ids }: LogicalNode & { kind: 'working' },
  needed: ReadonlySet<ColumnId>,
): Flow {
  const { workingSlot, recurringSlot = 0 } = builder.loopOf(table);
  const output = ids.filter((id) => needed.has(id));
  return readParcels(
    builder,
    `${isRecurring ? 'all rounds' : 'last round'} of ${table.name}`,
    isRecurring ? recurringSlot : workingSlot,
    ids,
    output,
    output.map((id) => ids.indexOf(id)),
  );
}
