import type { Expr } from '../../expr/expr.js';
import type { ScanNode } from '../logical.js';
import type { ColumnComparison } from './access-path.js';
import { columnComparisonsOf } from './column-comparison.js';

/**
 * An equality or an IN list for each partition column, if the conjuncts have them: then only the tablets of those
 * values can hold a row. They make at most `maxCombinations` keys.
 */
export function tabletKeyOf(
  scan: ScanNode,
  conjuncts: readonly Expr[],
  maxCombinations: number,
): ColumnComparison[] | undefined {
  const columns = scan.table.schema.partitioning?.columns;
  if (!columns) return undefined;
  const lists = columnComparisonsOf(conjuncts, scan.ids)
    .filter(({ operator }) => operator === '=' || operator === 'IN')
    .sort((left, right) => left.values.length - right.values.length);
  const key = columns.flatMap((column) => lists.find(({ id }) => id === scan.ids[column]) ?? []);
  const combinations = key.reduce((product, { values }) => product * values.length, 1);
  return key.length === columns.length && combinations <= maxCombinations ? key : undefined;
}
