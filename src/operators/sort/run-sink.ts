import { type DriverContext, Operator, type OperatorFactory, type OperatorSpec } from '../../pipeline/operator.js';
import type { KeyColumn } from '../../storage/key-codec.js';
import { RunCollector } from '../../storage/run-collector.js';
import type { SqlType } from '../../types/sql-type.js';
import type { Steps } from '../../types/steps.js';
import type { Chunk } from '../../wasm/chunk.js';
import { type RowWindow, resolveWindow } from '../limit.js';
import { publishRuns, shareRuns } from './shared-runs.js';

/** Keeps its rows as sorted runs: for a sort, or with no key, as the inner side of a block nested loop. */
export interface RunSinkSpec extends OperatorSpec {
  readonly kind: 'runSink';
  readonly slot: number;
  readonly types: readonly SqlType[];
  readonly key: readonly KeyColumn[];
  /** For a top-N: rows past its end are dropped early. */
  readonly window?: RowWindow;
}

class RunSink extends Operator {
  private collector?: RunCollector;

  constructor(
    private readonly spec: RunSinkSpec,
    driver: DriverContext,
  ) {
    super(driver);
  }

  override prepare(): void {
    const { types, key, window = {} } = this.spec;
    const keptRows = resolveWindow(window, this.query).end;
    this.collector = new RunCollector(this.heap, this.query.arena, { types, key, tryDictionaries: false }, keptRows);
  }

  override pushChunk(chunk: Chunk): void {
    this.collector?.append(chunk);
    if (this.collector?.isFull) this.work = this.collector.makeRoom();
  }

  override setFinishing(): void {
    super.setFinishing();
    this.work = this.collector && this.publish(this.collector);
  }

  private *publish(collector: RunCollector): Steps {
    yield* collector.finish();
    this.counters.runs = collector.runs.length;
    publishRuns(this.query, this.spec.slot, this.driver.index, collector.runs);
  }
}

export const runSinkFactory: OperatorFactory<RunSinkSpec> = {
  share: ({ slot }, query, dop) => shareRuns(query, slot, dop),
  create: (spec, driver) => new RunSink(spec, driver),
};
