import type { ColumnId, LogicalNode, RecursionNode } from '../logical.js';
import type { Flow, Loop, SpecBuilder } from './flow.js';
import type { Lower } from './lower-join.js';
import { readParcels } from './lower-shared.js';

export function lowerRecursion(
  builder: SpecBuilder,
  { table, branches, ids, isDistinct }: RecursionNode,
  lower: Lower,
): Flow {
  const lowerBranch = (position: number): Flow =>
    lower(branches[position].node, new Set(branches[position].ids)).project(branches[position].ids);
  const flow = lowerBranch(0).gather();
  const [workingSlot, resultSlot] = [builder.newSlot(), builder.newSlot()];
  const loop: Loop = { number: builder.loops.length, table, workingSlot, parent: builder.loop, after: flow.after };
  builder.loops.push(loop);
  builder.within(loop, () =>
    lowerBranch(1).end({ kind: 'sharedSink', title: `Add to ${table.name}`, slot: resultSlot }, true),
  );
  const title = `Recursion ${table.name}${isDistinct ? ', distinct' : ''}, by step ${loop.number + 1}`;
  const types = builder.typesOf(ids);
  return flow.add({ kind: 'recursion', title, loop: loop.number, types, isDistinct, workingSlot, resultSlot }, ids);
}

export function lowerWorkingTable(
  builder: SpecBuilder,
  { table, ids }: LogicalNode & { kind: 'working' },
  needed: ReadonlySet<ColumnId>,
): Flow {
  const { workingSlot } = builder.loops.findLast((loop) => loop.table === table) as Loop;
  const output = ids.filter((id) => needed.has(id));
  return readParcels(
    builder,
    `last round of ${table.name}`,
    workingSlot,
    ids,
    output,
    output.map((id) => ids.indexOf(id)),
  );
}
