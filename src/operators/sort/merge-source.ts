import { type DriverContext, Operator, type OperatorFactory, type OperatorSpec } from '../../pipeline/operator.js';
import type { KeyColumn } from '../../storage/key-codec.js';
import { mergeInputs } from '../../storage/merging-reader.js';
import { rowsPerStep } from '../../storage/rows-per-step.js';
import { RowsetReader, type RowsReader } from '../../storage/rows-reader.js';
import type { Chunk } from '../../wasm/chunk.js';
import type { StoredColumn } from '../../wasm/stored-rows.js';
import { publishedRuns } from './shared-runs.js';

/** The last phase of a sort: merges the runs that a `RunSink` left in the slot. */
export interface MergeSourceSpec extends OperatorSpec {
  readonly kind: 'mergeSource';
  readonly slot: number;
  readonly columns: readonly StoredColumn[];
  readonly key: readonly KeyColumn[];
}

class MergeSource extends Operator {
  private reader?: RowsReader;
  private chunkRows = this.query.settings.chunk_rows;

  constructor(
    private readonly spec: MergeSourceSpec,
    driver: DriverContext,
  ) {
    super(driver);
  }

  override prepare(): void {
    const { heap, query, spec } = this;
    const { runs, tieBreaker } = publishedRuns(query, spec.slot, spec.columns.length);
    const inputs = runs.map((rowset) => ({
      rowset,
      reader: new RowsetReader(heap, rowset),
    }));
    this.counters.runs = inputs.length;
    for (const { rowset } of inputs) this.chunkRows = Math.min(this.chunkRows, rowsPerStep(heap, rowset, spec.columns));
    this.reader = mergeInputs({
      heap,
      arena: query.arena,
      inputs,
      key: [...spec.key, ...tieBreaker],
      windowRows: this.chunkRows,
    });
  }

  override hasOutput(): boolean {
    return this.reader?.isDone === false;
  }

  override isFinished(): boolean {
    return !this.hasOutput();
  }

  override pullChunk(): Chunk | undefined {
    this.scratch.reset();
    return this.reader?.read(this.scratch, this.chunkRows)?.toChunk(this.spec.columns);
  }
}

export const mergeSourceFactory: OperatorFactory<MergeSourceSpec> = {
  create: (spec, driver) => new MergeSource(spec, driver),
};
