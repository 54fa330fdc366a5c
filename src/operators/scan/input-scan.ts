import { compilePredicate, type Predicate, tryConstantValue } from '../../evaluation/evaluate.js';
import type { EvaluationContext } from '../../expr/evaluator.js';
import { columnsOf, type Expr, isVolatile } from '../../expr/expr.js';
import type { OperatorFactory } from '../../pipeline/operator.js';
import type { QueryContext } from '../../pipeline/query-context.js';
import type { Bound } from '../../storage/probe-batch.js';
import { aheadOfRows } from '../../types/errors.js';
import { Chunk } from '../../wasm/chunk.js';
import type { ColumnHint, Limit, ReadRequest } from '../../wasm/chunk-reader.js';
import type { Vector } from '../../wasm/vector.js';
import { IDLE_READER, type ScanSpec, scanFactory } from './scan-operator.js';
import type { PushedTerm } from './table-access.js';

/** Reads a file or JavaScript data on the calling thread. */
export interface InputScanSpec extends ScanSpec {
  readonly kind: 'inputScan';
  /** The input's position among the caller's inputs. */
  readonly input: number;
  readonly columns: readonly number[];
  /** The conjuncts of the filter that follows the scan. The input may leave out whole files by them. */
  readonly conjuncts: readonly Expr[];
  /** The terms of that filter. They name columns by their position among all the input's columns. */
  readonly terms: readonly PushedTerm[];
}

/** A value that fails is left out, for the filter to report if a row reaches it. */
function rangesOf({ test }: PushedTerm, query: QueryContext): ColumnHint['ranges'] | undefined {
  const limitsOf = (bounds: readonly Bound<Expr>[]): Limit[] =>
    bounds.flatMap(({ value: bound, inclusive }) => {
      const value = tryConstantValue(bound, query);
      return value === undefined ? [] : { value, inclusive };
    });
  switch (test.kind) {
    case 'range':
      return [{ lower: limitsOf(test.lower), upper: limitsOf(test.upper) }];
    case 'among':
      return test.values.map((value) => {
        const limits = limitsOf([{ value, inclusive: true }]);
        return { lower: limits, upper: limits };
      });
    case 'isNull':
      return 'null';
    case 'other':
      return undefined;
    case 'unequal':
    case 'isNotNull':
      return [{ lower: [], upper: [] }];
  }
}

export function hintsOf(terms: readonly PushedTerm[], query: QueryContext): ColumnHint[] {
  return terms.flatMap((term) => {
    const ranges = rangesOf(term, query);
    return ranges ? { column: term.position, ranges } : [];
  });
}

/** A conjunct that fails is left for the filter to report, if a row reaches it. */
export function constantTest(
  { conjuncts }: Pick<InputScanSpec, 'conjuncts'>,
  query: EvaluationContext,
): ReadRequest['mayPass'] {
  const predicates: Predicate[] = [];
  return (values, scratch) =>
    conjuncts.every((conjunct, index) => {
      if (isVolatile(conjunct) || ![...columnsOf(conjunct)].every((column) => values[column])) return true;
      predicates[index] ??= compilePredicate([conjunct], query);
      return aheadOfRows(() => predicates[index](new Chunk(values as Vector[], 1), scratch))?.count !== 0;
    });
}

export const inputScanFactory: OperatorFactory<InputScanSpec> = scanFactory<InputScanSpec>({
  extent: (spec, query) => ({ rowCount: query.caller.inputs[spec.input].estimatedRows, readerCount: 1 }),
  open(spec, { query, index }) {
    if (index > 0) return IDLE_READER;
    const { heap, arena, caller } = query;
    const { input, columns, terms } = spec;
    const hints = hintsOf(terms, query);
    const wake = (): void => query.wake();
    const mayPass = constantTest(spec, query);
    return caller.inputs[input].open({ heap, arena, columns, hints, mayPass, wake, onProgress: caller.onProgress });
  },
});
