import type { RowWindow } from '../../operators/limit.js';
import type { ColumnId, ScanCutoff, SortKey } from '../logical.js';
import { Flow, type SpecBuilder } from './flow.js';

interface SortOptions {
  /** Rows past this window may be left out. */
  readonly window?: RowWindow;
  readonly cutoff?: ScanCutoff;
  /** Rows that agree on this many leading keys come out in one morsel. */
  readonly partitionKeyCount?: number;
}

/** Ends the input in sorted runs of the kept columns, and merges them. */
export function sortFlow(
  builder: SpecBuilder,
  input: Flow,
  keys: readonly SortKey[],
  kept: ReadonlySet<ColumnId>,
  { window, cutoff, partitionKeyCount }: SortOptions,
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
  const cutoffSlot = cutoff && builder.slotOf(cutoff);
  const { isBackward } = input;
  const sink = input
    .project(layout)
    .end({ kind: 'runSink', title, slot, types, key, window, cutoffSlot, isBackward }, true);
  const merge = {
    slot,
    slicesSlot: builder.newSlot(),
    columns,
    isBackward,
    key,
    sliceKey: key.slice(0, partitionKeyCount || key.length),
  };
  return new Flow(builder, () => ({ kind: 'mergeSource', title: 'MergeRuns', ...merge }), layout, [sink]);
}
