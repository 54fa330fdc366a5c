// An expression over one stored text column is computed once for each entry of that column's dictionary.

import { Encoding, Physical, SegmentLayout } from '../bindings/generated.js';
import type { Evaluator } from '../expr/evaluator.js';
import { type Expr, isVolatileCall } from '../expr/expr.js';
import { copyValidity } from '../expr/invocation.js';
import { segmentOf } from '../storage/rowset.js';
import type { SqlType } from '../types/sql-type.js';
import { isText, physicalOf, widthOf } from '../types/sql-type.js';
import type { Chunk } from '../wasm/chunk.js';
import type { Pointer } from '../wasm/heap.js';
import type { Scratch } from '../wasm/scratch.js';
import { Selection } from '../wasm/selection.js';
import { LazyVector } from '../wasm/stored-rows.js';
import { DictionaryVector, FlatVector, type Vector } from '../wasm/vector.js';

/** Room for results is made once a row has come for this many entries, so that a point query pays for none. */
const ENTRIES_PER_ROW = 16;
/** What one evaluator may keep, so that a stream over a large table needs little memory. Later rows are computed singly. */
const MAX_KEPT_BYTES = 2 ** 24;

/** The text column that is all that the expression depends on, if there is one and it does more than read it. */
export function soleTextColumn(expr: Expr): number | undefined {
  let column: number | undefined;
  const fits = (part: Expr): boolean => {
    if (part.kind !== 'column') return !isVolatileCall(part) && part.args.every(fits);
    column ??= part.index;
    return part.index === column && isText(part.type);
  };
  return expr.kind !== 'column' && fits(expr) ? column : undefined;
}

/** The results for one dictionary, by code. */
interface Results {
  /** A byte for each code: whether its result is there. */
  readonly met: Pointer;
  readonly data: Pointer;
  validity: Pointer;
}

/** An entry is computed when its first row comes, so one that no row brings raises no error. */
export function perEntryEvaluator(type: SqlType, column: number, evaluate: Evaluator, home: Scratch): Evaluator {
  const { heap } = home;
  const { kernels } = heap;
  const width = widthOf(type);
  const dictionaries = new Map<Pointer, { rowCount: number; results?: Results }>();
  let keptBytes = 0;

  const keep = (bytes: number): Pointer => {
    keptBytes += bytes;
    return home.allocate(bytes);
  };
  const codeCountOf = (segment: Pointer): number => heap.get(segment + SegmentLayout.entryCount) + 1;

  const resultsFor = (segment: Pointer, rowCount: number): Results | undefined => {
    const dictionary = dictionaries.get(segment) ?? { rowCount: 0 };
    dictionaries.set(segment, dictionary);
    dictionary.rowCount += rowCount;
    const codeCount = codeCountOf(segment);
    if (dictionary.rowCount * ENTRIES_PER_ROW >= codeCount)
      dictionary.results ??= { met: home.allocateZeroed(codeCount), data: keep(codeCount * width), validity: 0 };
    return dictionary.results;
  };

  const learn = (results: Results, segment: Pointer, chunk: Chunk, codes: Pointer, scratch: Scratch): void => {
    const rows = scratch.allocate(chunk.rowCount * 4);
    const count = kernels.listNewCodes(results.met, codes, chunk.rowCount, rows);
    if (count === 0) return;
    const selection = new Selection(rows, count, scratch);
    let { data, validity } = evaluate(chunk.select(selection), scratch).flat();
    if (physicalOf(type) === Physical.String) {
      const views = scratch.allocate(count * width);
      kernels.copyBytes(views, data, count * width);
      kernels.moveStrings(views, count, keep(kernels.outOfLineBytes(views, count)));
      data = views;
    }
    if (validity) results.validity ||= copyValidity(0, codeCountOf(segment), home);
    kernels.scatterValues(width, data, validity, selection.pick(codes, 4), count, results.data, results.validity);
  };

  return (chunk, scratch): Vector => {
    const vector = chunk.columns[column];
    if (!(vector instanceof LazyVector) || keptBytes > MAX_KEPT_BYTES) return evaluate(chunk, scratch);
    const rowset = vector.rows.soleRowset;
    const segment = segmentOf(rowset, vector.source.column);
    const isCoded = rowset && heap.get(segment + SegmentLayout.encoding) === Encoding.Dictionary;
    const results = isCoded && resultsFor(segment, chunk.rowCount);
    if (!results) return evaluate(chunk, scratch);
    const codes = vector.rows.readCodes(segment, scratch);
    learn(results, segment, chunk, codes, scratch);
    const entries = new FlatVector(type, results.data, results.validity);
    return new DictionaryVector(entries, codes, chunk.rowCount, scratch, codeCountOf(segment));
  };
}
