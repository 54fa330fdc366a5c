import type { RowWindow } from '../../operators/limit.js';
import type { ColumnId, SortKey } from '../logical.js';
import { Flow, type SpecBuilder } from './flow.js';

/** Ends the input in sorted runs of the kept columns, and merges them. Rows past the `window` may be left out. */
export function sortFlow(
  builder: SpecBuilder,
  input: Flow,
  keys: readonly SortKey[],
  kept: ReadonlySet<ColumnId>,
  window?: RowWindow,
): Flow {
  const layout = input.layout.filter((id) => kept.has(id));
  const types = builder.typesOf(layout);
  const columns = types.map((type, column) => ({ column, type }));
  const key = keys.map(({ id, descending, nullsFirst }) => ({
    ...columns[layout.indexOf(id)],
    descending,
    nullsFirst,
  }));
  const names = keys.map(({ id, descending }) => `${builder.context.columns[id].name}${descending ? ' DESC' : ''}`);
  const slot = builder.newSlot();
  const title = `${window?.limit ? 'TopN' : 'Sort'} by ${names.join(', ')}`;
  const sink = input.project(layout).end({ kind: 'runSink', title, slot, types, key, window }, true);
  return new Flow(builder, () => ({ kind: 'mergeSource', title: 'MergeRuns', slot, columns, key }), layout, [sink]);
}
