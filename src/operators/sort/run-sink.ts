import { type DriverContext, Operator, type OperatorFactory, type OperatorSpec } from '../../pipeline/operator.js';
import type { Cutoff } from '../../storage/cutoff.js';
import type { KeyColumn } from '../../storage/key-codec.js';
import { RunCollector } from '../../storage/run-collector.js';
import type { SqlType } from '../../types/sql-type.js';
import type { Steps } from '../../types/steps.js';
import { Chunk } from '../../wasm/chunk.js';
import { vectorOf } from '../../wasm/values.js';
import { ConstantVector } from '../../wasm/vector.js';
import { type RowWindow, resolveWindow } from '../limit.js';
import { shareCutoff, tightenCutoff } from '../scan/scan-cutoff.js';
import { morselColumnOf, publishRuns, type RunsSpec, shareRuns } from './shared-runs.js';

/** The first phase of a sort: keeps its rows as sorted runs. */
export interface RunSinkSpec extends OperatorSpec, RunsSpec {
  readonly kind: 'runSink';
  readonly types: readonly SqlType[];
  readonly key: readonly KeyColumn[];
  /** A top-N sets this, so that rows past its end are dropped early. */
  readonly window?: RowWindow;
  /** The slot of the cutoff that the sink shares with its scan. */
  readonly cutoffSlot?: number;
}

class RunSink extends Operator {
  private collector?: RunCollector;
  private morselColumn: readonly KeyColumn[] = [];
  private currentMorsel = 0n;

  constructor(
    private readonly spec: RunSinkSpec,
    driver: DriverContext,
  ) {
    super(driver);
  }

  override prepare(): void {
    const { window = {}, cutoffSlot, isBackward } = this.spec;
    this.morselColumn = morselColumnOf(this.query, this.spec, this.spec.types.length);
    // Otherwise ties are in order as they come.
    const key = isBackward ? [...this.spec.key, ...this.morselColumn] : this.spec.key;
    const types = [...this.spec.types, ...this.morselColumn.map(({ type }) => type)];
    const keptRows = resolveWindow(window, this.query).end;
    const onCutoff =
      cutoffSlot === undefined ? undefined : ({ withTies }: Cutoff) => tightenCutoff(this.query, cutoffSlot, withTies);
    this.collector = new RunCollector(
      this.heap,
      this.query.arena,
      { types, key, isInTable: false },
      keptRows,
      onCutoff,
    );
  }

  override beginMorsel(morsel: number): void {
    this.currentMorsel = BigInt(morsel);
    this.work = this.collector?.endMorsel();
  }

  override pushChunk({ columns, rowCount }: Chunk): void {
    const { scratch } = this;
    scratch.reset();
    const morsels = this.morselColumn.map(
      ({ type }) => new ConstantVector(vectorOf(scratch, type, [this.currentMorsel]), rowCount, scratch),
    );
    this.collector?.append(new Chunk([...columns, ...morsels], rowCount));
    if (this.collector?.isFull) this.work = this.collector.makeRoom();
  }

  override setFinishing(): void {
    super.setFinishing();
    this.work = this.collector && this.publish(this.collector);
  }

  private *publish(collector: RunCollector): Steps {
    yield* collector.finish();
    this.counters.runs = collector.runs.length;
    if (this.spec.window?.limit) this.counters.rowsDropped = collector.rowsDropped;
    publishRuns(this.query, this.spec.slot, this.driver.index, collector.runs);
  }
}

export const runSinkFactory: OperatorFactory<RunSinkSpec> = {
  share({ slot, cutoffSlot }, query, dop) {
    shareRuns(query, slot, dop);
    if (cutoffSlot !== undefined) shareCutoff(query, cutoffSlot);
  },
  create: (spec, driver) => new RunSink(spec, driver),
};
