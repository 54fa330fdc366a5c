// An expression over one coded column of strings is computed once for each entry of that column's dictionary, and not
// once for each row. A scan asks for all the entries before it reads a row. Elsewhere they are computed as rows bring them.

import type { Evaluator } from '../expr/evaluator.js';
import type { Expr } from '../expr/expr.js';
import { isVolatileCall } from '../expr/expr.js';
import { type CodedForm, codedFormOf, justifiesTable } from '../storage/coded-form.js';
import type { Dictionary } from '../storage/dictionary.js';
import type { SqlType } from '../types/sql-type.js';
import { isString, widthOf } from '../types/sql-type.js';
import { Chunk } from '../wasm/chunk.js';
import type { Pointer } from '../wasm/heap.js';
import { Scratch } from '../wasm/scratch.js';
import { Selection } from '../wasm/selection.js';
import type { Vector } from '../wasm/vector.js';
import { DictionaryVector, FlatVector, PassingEntries } from '../wasm/vector.js';
import { copyValidity, scatterVector, withOwnBytes } from '../wasm/vector-operations.js';

/** What one evaluator may keep, so that a stream over a large table needs little memory. Later rows are computed singly. */
const MAX_KEPT_BYTES = 2 ** 24;
/**
 * The evaluator may keep this many bytes while three quarters of the memory are free, since a large dictionary is slow
 * to read by row.
 */
const MAX_SPARE_BYTES = 2 ** 27;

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

/** Runs an evaluator that reads only the column at this position. */
function evaluateOn(evaluate: Evaluator, column: number, values: Vector, { count, scratch }: Selection): FlatVector {
  return evaluate(new Chunk(new Array<Vector>(column + 1).fill(values), count), scratch).flat();
}

/** `evaluate` reads only the column at this position. */
export function overEntries(evaluate: Evaluator, column: number): EntryEvaluator {
  return (dictionary, codes) => evaluateOn(evaluate, column, dictionary.read(codes), codes);
}

/** The results for one dictionary, by code. */
interface Results {
  /** A byte for each code: whether its result is there. */
  readonly met: Pointer;
  unmetCount: number;
  values: FlatVector;
}

/** Computes an entry when its first row comes, so one that no row brings raises no error. Results live as long as the owner of `home`. */
export function perEntryEvaluator(type: SqlType, column: number, evaluate: Evaluator, home: Scratch): Evaluator {
  const { heap } = home;
  const seen = new Map<CodedForm['dictionary'], { rowCount: number; results?: Results }>();
  const storage = new Scratch(heap, home.owner);
  let Entries = FlatVector;
  let keptBytes = 0;
  const keep = (bytes: number): Pointer => {
    keptBytes += bytes;
    return storage.allocate(bytes);
  };

  /** A passing dictionary never comes back once the next is there, and so its results pass too. */
  const forgetBefore = ({ dictionary }: CodedForm): void => {
    if (!(dictionary instanceof PassingEntries) || seen.has(dictionary)) return;
    seen.clear();
    storage.reset();
    keptBytes = 0;
    Entries = PassingEntries;
  };

  const hasRoom = (): boolean =>
    keptBytes <= MAX_KEPT_BYTES || (keptBytes <= MAX_SPARE_BYTES && heap.kernels.usedBytes() < heap.limit / 4);

  const resultsFor = (coded: CodedForm, rowCount: number): Results | undefined => {
    const { dictionary, codeCount } = coded;
    const known = seen.get(dictionary) ?? { rowCount: 0 };
    seen.set(dictionary, known);
    known.rowCount += rowCount;
    if (justifiesTable(coded, known.rowCount) && codeCount * widthOf(type) <= MAX_KEPT_BYTES)
      known.results ??= {
        met: storage.allocateZeroed(codeCount),
        unmetCount: codeCount,
        values: new Entries(type, keep(codeCount * widthOf(type)), 0),
      };
    return known.results;
  };

  const computeNew = (results: Results, coded: CodedForm, codes: Pointer, chunk: Chunk, scratch: Scratch): void => {
    const rows = scratch.allocate(chunk.rowCount * 4);
    const count = heap.kernels.listNewCodes(results.met, codes, chunk.rowCount, rows);
    if (count === 0) return;
    results.unmetCount -= count;
    const firstRows = new Selection(rows, count, scratch);
    let values: FlatVector;
    try {
      values = evaluateOn(evaluate, column, chunk.columns[column].select(firstRows), firstRows);
    } catch (error) {
      // The query goes on if the rows were only computed speculatively, and the new codes have no results.
      seen.delete(coded.dictionary);
      throw error;
    }
    if (values.validity && !results.values.validity)
      results.values = new Entries(type, results.values.data, copyValidity(0, coded.codeCount, storage));
    scatterVector(withOwnBytes(values, count, keep, scratch), firstRows.pick(codes, 4), count, results.values, heap);
  };

  return (chunk, scratch): Vector => {
    const coded = codedFormOf(chunk.columns[column], scratch);
    if (coded) forgetBefore(coded);
    const results = coded && hasRoom() && resultsFor(coded, chunk.rowCount);
    if (!results) return evaluate(chunk, scratch);
    const codes = coded.codes();
    if (results.unmetCount > 0) computeNew(results, coded, codes, chunk, scratch);
    return new DictionaryVector(results.values, codes, chunk.rowCount, scratch, coded.codeCount);
  };
}
