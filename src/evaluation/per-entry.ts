// An expression over one stored column of strings is computed once for each entry of that column's dictionary, and not
// once for each row. A scan asks for all the entries before it reads a row. Elsewhere they are computed as rows bring them.

import type { Evaluator } from '../expr/evaluator.js';
import type { Expr } from '../expr/expr.js';
import { isVolatileCall } from '../expr/expr.js';
import { copyValidity } from '../expr/invocation.js';
import { Dictionary } from '../storage/dictionary.js';
import { LazyVector } from '../storage/stored-rows.js';
import type { SqlType } from '../types/sql-type.js';
import { isString, widthOf } from '../types/sql-type.js';
import { Chunk } from '../wasm/chunk.js';
import type { Pointer } from '../wasm/heap.js';
import type { Scratch } from '../wasm/scratch.js';
import { Selection } from '../wasm/selection.js';
import type { Vector } from '../wasm/vector.js';
import { DictionaryVector, FlatVector } from '../wasm/vector.js';
import { scatterVector, withOwnBytes } from '../wasm/vector-operations.js';

/** Room for results is made once a row has come for this many entries, so that a point query pays for none. */
const ENTRIES_PER_ROW = 16;
/** What one evaluator may keep, so that a stream over a large table needs little memory. Later rows are computed singly. */
const MAX_KEPT_BYTES = 2 ** 24;

/** The column of strings that is all that the expression depends on, if there is one and it does more than read it. */
export function soleStringColumn(expr: Expr): number | undefined {
  let column: number | undefined;
  const fits = (part: Expr): boolean => {
    if (part.kind !== 'column') return !isVolatileCall(part) && part.args.every(fits);
    column ??= part.index;
    return part.index === column && isString(part.type);
  };
  return expr.kind !== 'column' && fits(expr) ? column : undefined;
}

/** Gives an expression's value for the entries with these codes. It lives in the scratch space of the codes. */
export type EntryEvaluator = (dictionary: Dictionary, codes: Selection) => FlatVector;

/** `evaluate` reads only the column at this position. */
export function overEntries(evaluate: Evaluator, column: number): EntryEvaluator {
  return (dictionary, codes) => {
    const columns = new Array<Vector>(column + 1).fill(dictionary.read(codes));
    return evaluate(new Chunk(columns, codes.count), codes.scratch).flat();
  };
}

/** The results for one dictionary, by code. */
interface Results {
  /** A byte for each code: whether its result is there. */
  readonly met: Pointer;
  values: FlatVector;
}

/** Computes an entry when its first row comes, so one that no row brings raises no error. Results are kept in `home`. */
export function perEntryEvaluator(type: SqlType, column: number, evaluate: Evaluator, home: Scratch): Evaluator {
  const { heap } = home;
  const evaluateEntries = overEntries(evaluate, column);
  const seen = new Map<Pointer, { rowCount: number; results?: Results }>();
  let keptBytes = 0;
  const keep = (bytes: number): Pointer => {
    keptBytes += bytes;
    return home.allocate(bytes);
  };

  const resultsFor = ({ segment, codeCount }: Dictionary, rowCount: number): Results | undefined => {
    const known = seen.get(segment) ?? { rowCount: 0 };
    seen.set(segment, known);
    known.rowCount += rowCount;
    if (known.rowCount * ENTRIES_PER_ROW >= codeCount)
      known.results ??= {
        met: home.allocateZeroed(codeCount),
        values: new FlatVector(type, keep(codeCount * widthOf(type)), 0),
      };
    return known.results;
  };

  const computeNew = (
    results: Results,
    dictionary: Dictionary,
    codes: Pointer,
    rowCount: number,
    scratch: Scratch,
  ): void => {
    const newCodes = scratch.allocate(rowCount * 4);
    const count = heap.kernels.listNewCodes(results.met, codes, rowCount, newCodes);
    if (count === 0) return;
    const values = withOwnBytes(
      evaluateEntries(dictionary, new Selection(newCodes, count, scratch)),
      count,
      keep,
      scratch,
    );
    if (values.validity && !results.values.validity)
      results.values = new FlatVector(type, results.values.data, copyValidity(0, dictionary.codeCount, home));
    scatterVector(values, newCodes, count, results.values, heap);
  };

  return (chunk, scratch): Vector => {
    const vector = chunk.columns[column];
    if (!(vector instanceof LazyVector) || keptBytes > MAX_KEPT_BYTES) return evaluate(chunk, scratch);
    const rowset = vector.rows.soleRowset;
    const dictionary = rowset ? Dictionary.of(heap, rowset, vector.source) : undefined;
    const results = dictionary && resultsFor(dictionary, chunk.rowCount);
    if (!dictionary || !results) return evaluate(chunk, scratch);
    const codes = vector.rows.readCodes(dictionary.segment, scratch);
    computeNew(results, dictionary, codes, chunk.rowCount, scratch);
    return new DictionaryVector(results.values, codes, chunk.rowCount, scratch, dictionary.codeCount);
  };
}
