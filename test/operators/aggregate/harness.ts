import { expect } from 'vitest';
import { columnExpr } from '../../../src/expr/expr.js';
import { aggregateCall } from '../../../src/functions/aggregate/bind-call.js';
import { aggregateSinkFactory } from '../../../src/operators/aggregate/aggregate-sink.js';
import { aggregateSourceFactory } from '../../../src/operators/aggregate/aggregate-source.js';
import { QueryContext } from '../../../src/pipeline/query-context.js';
import { DEFAULT_SETTINGS } from '../../../src/pipeline/settings.js';
import { widthOf } from '../../../src/types/sql-type.js';
import { Chunk } from '../../../src/wasm/chunk.js';
import { Scratch } from '../../../src/wasm/scratch.js';
import { readValue, vectorOf } from '../../../src/wasm/values.js';
import { FlatVector } from '../../../src/wasm/vector.js';
import { testHeap } from '../../support/heap.js';

export const sharedHeap = testHeap();

/** Keys are column numbers, and calls are [name, column?, distinct?]. */
export function groupingOf(types, keys, calls) {
  const column = (index) => columnExpr(index, types[index]);
  return {
    title: 'Aggregate',
    slot: 0,
    keys: keys.map(column),
    aggregates: calls.map(([name, index, distinct = false]) =>
      aggregateCall(name, index === undefined ? [] : [column(index)], distinct),
    ),
  };
}

/** Runs the operator's pending steps, and counts them. */
export function drain(operator) {
  const steps = operator.work ? Array.from(operator.work).length : 0;
  operator.work = undefined;
  return steps;
}

/** NULL rows hold another row's value, as they may after an expression. */
export function dirtyVector(scratch, type, values) {
  const filler = values.findLast((value) => value !== null) ?? null;
  const filled = vectorOf(
    scratch,
    type,
    values.map((value) => value ?? filler),
  );
  return new FlatVector(type, filled.data, vectorOf(scratch, type, values).validity);
}

/** Calls `feed(sinks, scratch)`, then `take(chunk)` for each chunk of the source. No memory may be left, even on an error. */
export function runOperators(
  grouping,
  { dop = 1, chunkRows = 2048, morselRows = 2 ** 16, heap = sharedHeap },
  feed,
  take,
) {
  const settings = { ...DEFAULT_SETTINGS, chunk_rows: chunkRows, morsel_rows: morselRows };
  const state = QueryContext.allocateState(heap, 1);
  const query = new QueryContext(heap, { state, settings, parameters: [], tables: [], threads: 1 }, () => {});
  try {
    const spec = { kind: 'aggregateSink', ...grouping };
    aggregateSinkFactory.share(spec, query, dop);
    // Each worker gets a clone of the spec.
    const sinks = Array.from({ length: dop }, (_, index) =>
      aggregateSinkFactory.create(structuredClone(spec), { query, index, dop }),
    );
    for (const sink of sinks) sink.prepare();
    const input = new Scratch(heap, state);
    feed(sinks, input);
    input.release();
    for (const sink of sinks) {
      sink.setFinishing();
      drain(sink);
      expect(sink.isFinished()).toBe(true);
      sink.close();
      sink.scratch.release();
    }

    const sourceSpec = { kind: 'aggregateSource', ...grouping };
    const sourceDop = Math.min(dop, aggregateSourceFactory.parallelism(sourceSpec, query));
    const sources = Array.from({ length: sourceDop }, (_, index) =>
      aggregateSourceFactory.create(sourceSpec, { query, index, dop: sourceDop }),
    );
    for (const source of sources) source.prepare();
    let combineSteps = 0;
    // The drivers take turns, a step each.
    for (const running = [...sources]; running.length > 0; ) {
      const source = running.shift();
      if (source.work) {
        if (source.work.next().done) source.work = undefined;
        else combineSteps++;
      } else if (source.isFinished()) {
        source.close();
        source.scratch.release();
        continue;
      } else if (source.hasOutput()) {
        const chunk = source.pullChunk();
        if (chunk?.rowCount < 1 || chunk?.rowCount > chunkRows) throw new Error(`A chunk of ${chunk.rowCount} rows`);
        if (chunk) take(chunk);
      }
      running.push(source);
    }
    return { sinks, sources, combineSteps, bytesAfterClose: heap.kernels.usedBytes() };
  } finally {
    heap.free(state);
    expect(heap.kernels.usedBytes()).toBe(0);
  }
}

/** Deals the rows to the drivers a chunk at a time, and wipes each chunk once it is pushed. */
export function aggregate(types, rows, keys, calls, options = {}) {
  const { chunkRows = 2048, heap = sharedHeap } = options;
  const grouping = groupingOf(types, keys, calls);
  const result = [];
  function feed(sinks, scratch) {
    for (let first = 0, turn = 0; first < rows.length; first += chunkRows, turn++) {
      const part = rows.slice(first, first + chunkRows);
      scratch.reset();
      const columns = types.map((type, index) =>
        dirtyVector(
          scratch,
          type,
          part.map((row) => row[index]),
        ),
      );
      const sink = sinks[turn % sinks.length];
      sink.pushChunk(new Chunk(columns, part.length));
      drain(sink);
      for (const column of columns) wipe(heap, column, part.length);
    }
  }
  runOperators(grouping, options, feed, ({ columns, rowCount }) => {
    expect(columns.map(({ type }) => type)).toEqual([...grouping.keys, ...grouping.aggregates].map(({ type }) => type));
    for (let row = 0; row < rowCount; row++) result.push(columns.map((column) => readValue(heap, column.flat(), row)));
  });
  return result;
}

function wipe(heap, { type, data }, count) {
  for (let view = data; type.name === 'VARCHAR' && view < data + count * 16; view += 16) {
    if (heap.get(view) > 12) heap.u8.fill(35, heap.get(view + 8), heap.get(view + 8) + heap.get(view));
  }
  heap.u8.fill(0, data, data + count * widthOf(type));
}
