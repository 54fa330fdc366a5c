// `insert` takes an iterable, or an async one, whose items are rows and batches of rows.

import { arrowBatchesOf } from './arrow/arrow-shapes.js';
import { isOldTable, isRow } from './data-input.js';
import { classOf, isBytes } from './js-values.js';

export type Series = Iterable<unknown> | AsyncIterable<unknown>;

/** Enough rows that a write's own cost is lost among them, and few enough that their objects die young. */
const ROWS_PER_BATCH = 32_768;

function isBatch(item: unknown): boolean {
  return Array.isArray(item)
    ? item.length === 0 || ['Object', 'Row'].includes(classOf(item[0]))
    : isBytes(item) || !!arrowBatchesOf(item);
}

/** An array is one batch of rows, unless it starts with a batch. Arrow's tables and rows are iterable too. */
export function isSeries(data: unknown): data is Series {
  if (Array.isArray(data)) return isBatch(data[0]);
  if (typeof data !== 'object' || data === null || ArrayBuffer.isView(data) || arrowBatchesOf(data) || isOldTable(data))
    return false;
  return !['Map', 'Row', 'String'].includes(classOf(data)) && (Symbol.asyncIterator in data || Symbol.iterator in data);
}

/**
 * Gathers rows into arrays, and passes other batches on. No item is asked for while a batch is in use, so a source may
 * reuse its buffers. `wait` is given each promise of an async source, and may reject in its place. There is at least one batch.
 */
export async function* batchesOf(
  series: Series,
  wait: <Step>(step: Promise<Step>) => Promise<Step>,
): AsyncGenerator<unknown, void> {
  const isAsync = Symbol.asyncIterator in series;
  const iterator = isAsync ? series[Symbol.asyncIterator]() : series[Symbol.iterator]();
  let rows: unknown[] = [];
  let isFirst = true;
  let isBetweenItems = false;
  let isDone = false;
  try {
    for (let count = 1; ; count++) {
      isBetweenItems = false;
      const step = iterator.next();
      const { done, value } = (isAsync ? await wait(Promise.resolve(step)) : step) as IteratorResult<unknown>;
      isBetweenItems = true;
      if (done) break;
      const isOfRows = Array.isArray(value) || isRow(value);
      if (Array.isArray(value)) for (const row of value) rows.push(row);
      else if (isOfRows) rows.push(value);
      // A source of empty arrays must not keep the thread either.
      if (isOfRows && rows.length < ROWS_PER_BATCH && count % ROWS_PER_BATCH > 0) continue;
      if (isOfRows || rows.length > 0) yield rows;
      if (!isOfRows) yield value;
      rows = [];
      isFirst = false;
    }
    isDone = true;
    if (isFirst || rows.length > 0) yield rows;
  } finally {
    // A source that is stuck in `next` would not answer, and its own failure must not hide the first.
    const closing = isDone ? undefined : (async () => iterator.return?.())().catch(() => {});
    if (closing && isBetweenItems) await wait(closing).catch(() => {});
  }
}
