import { MAX_CHUNK_ROWS } from '../../wasm/chunk.js';
import { isRow } from '../data-input.js';
import { isSeries } from '../data-series.js';

/** Single rows are gathered in batches that double from this size, so that a LIMIT asks for few more than it takes. */
const FIRST_BATCH_ROWS = 16;

/**
 * The batches of what a scan gave. Unlike `insert`, a query shows rows as they come, so single rows are gathered only
 * while they come without a wait. No item is asked for while a batch is in use, or once the signal has fired.
 */
export async function* batchesOfScan(data: unknown, signal: AbortSignal): AsyncGenerator<unknown, void> {
  if (!isSeries(data)) return yield data;
  const iterator = Symbol.asyncIterator in data ? data[Symbol.asyncIterator]() : data[Symbol.iterator]();
  let rows: unknown[] = [];
  let mostRows = FIRST_BATCH_ROWS;
  let timer: ReturnType<typeof setTimeout> | undefined;
  /** Resolves a moment after the first of `rows` came. */
  let due: Promise<undefined> | undefined;
  const takeRows = (): unknown[] => {
    const batch = rows;
    clearTimeout(timer);
    [rows, due, mostRows] = [[], undefined, Math.min(2 * mostRows, MAX_CHUNK_ROWS)];
    return batch;
  };
  let isDone = false;
  try {
    while (!signal.aborted) {
      const next = Promise.resolve(iterator.next());
      if (due && !(await Promise.race([next, due]))) yield takeRows();
      const { done, value } = await next;
      isDone = done === true;
      const isOneRow = !isDone && isRow(value);
      if (isOneRow) rows.push(value);
      if (rows.length >= (isOneRow ? mostRows : 1)) yield takeRows();
      if (isDone) return;
      if (!isOneRow) yield* batchesOfScan(value, signal);
      else if (rows.length === 1)
        due = new Promise((resolve) => {
          timer = setTimeout(() => resolve(undefined));
        });
    }
  } finally {
    clearTimeout(timer);
    if (!isDone) await iterator.return?.();
  }
}
