import { constantValue } from '../../evaluation/evaluate.js';
import type { Expr } from '../../expr/expr.js';
import type { Operator, OperatorFactory } from '../../pipeline/operator.js';
import type { QueryContext } from '../../pipeline/query-context.js';
import { MorselError } from '../../types/errors.js';
import { Chunk } from '../../wasm/chunk.js';
import type { Scratch } from '../../wasm/scratch.js';
import { FlatVector } from '../../wasm/vector.js';
import { type MorselReader, type ScanSpec, scanFactory } from './scan-operator.js';

/** `range(start, stop, step)`. It has no column when nothing reads the numbers. */
export interface RangeScanSpec extends ScanSpec {
  readonly kind: 'rangeScan';
  readonly args: readonly Expr[];
  /** The slot that holds the shared count of morsels taken. */
  readonly slot: number;
}

interface Series {
  readonly start: bigint;
  readonly step: bigint;
  readonly length: number;
}

function seriesOf({ args }: RangeScanSpec, query: QueryContext): Series {
  const [start, stop, step] = args.map((arg) => constantValue(arg, query) as bigint | null);
  if (start === null || stop === null || step === null) return { start: 0n, step: 1n, length: 0 };
  if (step === 0n) throw new MorselError('BINDER', 'The step of range() cannot be 0');
  const length = (stop - start + step - (step > 0n ? 1n : -1n)) / step;
  return { start, step, length: Math.max(0, Number(length)) };
}

class SeriesReader implements MorselReader {
  readonly isReady: boolean = true;
  isDone = false;
  morsel?: number;
  private next = 0;
  private end = 0;
  private readonly series: Series;

  constructor(
    private readonly spec: RangeScanSpec,
    private readonly query: QueryContext,
    private readonly counters: Operator['counters'],
  ) {
    this.series = seriesOf(spec, query);
    counters.morsels = 0;
  }

  read(scratch: Scratch, maxRows: number): Chunk | undefined {
    if (this.next === this.end) return this.takeMorsel();
    const { start, step } = this.series;
    const count = Math.min(maxRows, this.end - this.next);
    const columns = this.spec.types.map((type) => {
      const data = scratch.allocate(count * 8);
      scratch.heap.kernels.fillSeries(start + BigInt(this.next) * step, step, count, data);
      return new FlatVector(type, data, 0);
    });
    this.next += count;
    return new Chunk(columns, count);
  }

  close(): void {}

  private takeMorsel(): undefined {
    const { query } = this;
    const morsel = query.heap.atomicAdd(query.getSlot(this.spec.slot), 1);
    const first = morsel * query.settings.morsel_rows;
    this.isDone = first >= this.series.length;
    if (this.isDone) return;
    this.morsel = morsel;
    this.next = first;
    this.end = Math.min(first + query.settings.morsel_rows, this.series.length);
    this.counters.morsels++;
  }
}

export const rangeScanFactory: OperatorFactory<RangeScanSpec> = scanFactory<RangeScanSpec>({
  extent(spec, query) {
    const { length } = seriesOf(spec, query);
    return { rowCount: length, readerCount: Math.ceil(length / query.settings.morsel_rows) };
  },
  share: (spec, query) => query.setSlot(spec.slot, query.heap.allocateZeroed(query.arena, 4)),
  open: (spec, { query }, { counters }) => new SeriesReader(spec, query, counters),
});
