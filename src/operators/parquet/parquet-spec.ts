import { columnsOf } from '../../expr/expr.js';
import type { SqlType } from '../../types/sql-type.js';
import type { InputScanSpec } from '../scan/input-scan.js';
import type { ScanCutoffSpec } from '../scan/scan-cutoff.js';
import type { RuntimeFilterSpec } from '../scan/table-access.js';

/**
 * Reads Parquet files on all threads, and gives only the rows that pass the conjuncts. Its columns are the output, and
 * then those that are only tested. Everything here names a column by its position among them.
 */
export interface ParquetScanSpec extends Omit<InputScanSpec, 'kind'> {
  readonly kind: 'parquetScan';
  /** The slot that holds the `Tickets`. */
  readonly slot: number;
  /** The types of all the input's columns. */
  readonly columnTypes: readonly SqlType[];
  readonly runtimeFilters: readonly RuntimeFilterSpec[];
  readonly cutoff?: ScanCutoffSpec;
}

/** A chunk's rows pass through stages, each of which decodes the columns that it is the first to need. */
export interface Stage {
  readonly columns: readonly number[];
  /** What it tests: the top-N's cutoff, some conjuncts, or a runtime filter. The last stage tests nothing. */
  readonly test?: 'cutoff' | { readonly conjuncts: number[] } | { readonly runtimeFilter: number };
}

/** Conjuncts keep their order, since one may guard the next from a row that it would fail on. */
export function stagesOf({ cutoff, conjuncts, runtimeFilters, types }: ParquetScanSpec): Stage[] {
  const stages: Stage[] = cutoff ? [{ columns: [cutoff.column], test: 'cutoff' }] : [];
  const decoded = new Set<number>();
  let together: number[] | undefined;
  for (const [index, conjunct] of conjuncts.entries()) {
    const columns = [...columnsOf(conjunct)];
    if (together && columns.every((column) => decoded.has(column))) {
      together.push(index);
      continue;
    }
    for (const column of columns) decoded.add(column);
    together = [index];
    stages.push({ columns: [...decoded], test: { conjuncts: together } });
  }
  return [
    ...stages,
    ...runtimeFilters.map(({ column }, runtimeFilter) => ({ columns: [column], test: { runtimeFilter } })),
    { columns: [...types.keys()] },
  ];
}
