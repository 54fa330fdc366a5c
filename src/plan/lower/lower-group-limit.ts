import { describeIn } from '../describe.js';
import type { ColumnId, GroupLimitNode } from '../logical.js';
import type { Flow, SpecBuilder } from './flow.js';
import type { Lower } from './lower-join.js';

export function lowerGroupLimit(
  { context }: SpecBuilder,
  { child, key: ids, limit, offset }: GroupLimitNode,
  needed: ReadonlySet<ColumnId>,
  lower: Lower,
): Flow {
  const flow = lower(child, new Set([...needed, ...ids]));
  const key = ids.map((id) => ({ column: flow.layout.indexOf(id), type: context.columns[id].type }));
  const skipped = offset ? ` offset ${describeIn(context, offset)}` : '';
  const names = ids.map((id) => context.columns[id].name).join(', ');
  const title = `Limit ${limit ? describeIn(context, limit) : 'all'}${skipped} for each ${names}`;
  return flow.gather().add({ kind: 'groupLimit', title, key, limit, offset });
}
