import { constantValue, evaluateConstant } from '../../evaluation/evaluate.js';
import type { Expr } from '../../expr/expr.js';
import type { OperatorFactory } from '../../pipeline/operator.js';
import type { QueryContext } from '../../pipeline/query-context.js';
import { Chunk } from '../../wasm/chunk.js';
import type { Scratch } from '../../wasm/scratch.js';
import { vectorOf } from '../../wasm/values.js';
import { IDLE_READER, type MorselReader, type ScanSpec, scanFactory } from './scan-operator.js';

export interface ValuesScanSpec extends ScanSpec {
  readonly kind: 'valuesScan';
  /** Row-independent expressions of the columns' types. */
  readonly rows: readonly (readonly Expr[])[];
}

export class ValuesReader implements MorselReader {
  readonly isReady: boolean = true;
  private next = 0;

  constructor(
    private readonly spec: Pick<ValuesScanSpec, 'types' | 'rows'>,
    private readonly query: QueryContext,
  ) {}

  get isDone(): boolean {
    return this.next === this.spec.rows.length;
  }

  read(scratch: Scratch, maxRows: number): Chunk {
    const rows = this.spec.rows.slice(this.next, this.next + maxRows);
    this.next += rows.length;
    const columns = this.spec.types.map((type, column) => {
      if (rows.length === 1) return evaluateConstant(rows[0][column], this.query, scratch);
      const values = rows.map((row) => constantValue(row[column], this.query));
      return vectorOf(scratch, type, values);
    });
    return new Chunk(columns, rows.length);
  }

  close(): void {}
}

export const valuesScanFactory: OperatorFactory<ValuesScanSpec> = scanFactory<ValuesScanSpec>({
  extent: ({ rows }) => ({ rowCount: rows.length, readerCount: 1 }),
  open: (spec, { query, index }) => (index > 0 ? IDLE_READER : new ValuesReader(spec, query)),
});
