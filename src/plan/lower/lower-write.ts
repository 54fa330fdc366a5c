import type { ColumnId, DeduplicateNode, WriteNode } from '../logical.js';
import type { Flow, SpecBuilder } from './flow.js';
import type { Lower } from './lower-join.js';

export function lowerWrite(node: WriteNode, needed: ReadonlySet<ColumnId>, lower: Lower): Flow {
  const { schema, table, deleted, added, checkedIndexes, rules, mode } = node;
  const flow = lower(node.child, new Set([...needed, ...(added ?? []), ...(deleted === undefined ? [] : [deleted])]));
  const verb =
    mode === 'merge' ? 'Merge into' : deleted === undefined ? 'Insert into' : added ? 'Replace in' : 'Delete from';
  const positions = {
    deleted: deleted === undefined ? undefined : flow.layout.indexOf(deleted),
    added: added?.map((id) => flow.layout.indexOf(id)),
  };
  return flow
    .gather()
    .add({ kind: 'write', title: `${verb} ${schema.name}`, schema, table, checkedIndexes, rules, mode, ...positions });
}

export function lowerDeduplicate(
  builder: SpecBuilder,
  { child, uniqueKeys: keys, keptRow, carried = [] }: DeduplicateNode,
  needed: ReadonlySet<ColumnId>,
  lower: Lower,
): Flow {
  const flow = lower(child, new Set([...needed, ...keys.flat(), ...carried.flatMap(({ columns }) => columns)]));
  const names = keys.map((key) => key.map((id) => builder.context.columns[id].name).join(', '));
  const positionOf = (id: ColumnId): number => flow.layout.indexOf(id);
  return flow.gather().add({
    kind: 'deduplicate',
    title: `Deduplicate by ${names.join(' and by ')}, keeping the ${keptRow}`,
    types: builder.typesOf(flow.layout),
    uniqueKeys: keys.map((key) => key.map(positionOf)),
    keptRow,
    carried: carried.map(({ columns, mark }) => ({
      columns: columns.map(positionOf),
      mark: mark === undefined ? undefined : positionOf(mark),
    })),
  });
}
