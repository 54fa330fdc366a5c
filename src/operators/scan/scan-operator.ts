import { type ChunkBuffer, DirectBuffer, RoundRobinBuffer } from '../../pipeline/chunk-buffer.js';
import { type DriverContext, Operator, type OperatorFactory, type OperatorSpec } from '../../pipeline/operator.js';
import type { QueryContext } from '../../pipeline/query-context.js';
import type { SqlType } from '../../types/sql-type.js';
import type { Chunk } from '../../wasm/chunk.js';
import type { ChunkReader } from '../../wasm/chunk-reader.js';

/** What the rest of its pipeline means for a scan. */
export interface ScanUse {
  /** The rows go to a sink that does not mind their order. */
  readonly mayReorder: boolean;
  readonly feedsCostlyJoin: boolean;
}

export interface ScanSpec extends OperatorSpec, ScanUse {
  readonly types: readonly SqlType[];
  readonly bufferSlot: number;
}

export interface MorselReader extends ChunkReader {
  /** This has the meaning of `Operator.morsel`. */
  readonly morsel?: number;
}

export interface ScanExtent {
  readonly rowCount: number;
  /** How many drivers could read at once. */
  readonly readerCount: number;
}

/** One kind of scan. */
export interface ScanSource<Spec extends ScanSpec> {
  /** This runs on the calling thread, when the pipeline starts. */
  extent(spec: Spec, query: QueryContext): ScanExtent;
  share?(spec: Spec, query: QueryContext, dop: number): void;
  open(spec: Spec, driver: DriverContext, operator: Operator): MorselReader;
}

/** Dealing out fewer chunks than this gains less than starting a worker's driver costs. */
const MIN_CHUNKS_TO_DEAL = 4;

class ScanOperator<Spec extends ScanSpec> extends Operator {
  override readonly counters = { multiGets: 0, valuesFetched: 0, bufferCapacity: 0 };
  private reader?: MorselReader;
  private readonly buffer: ChunkBuffer;
  private isInputActive = true;

  constructor(
    private readonly spec: Spec,
    private readonly source: ScanSource<Spec>,
    driver: DriverContext,
  ) {
    super(driver);
    const shared = this.query.getSlot(spec.bufferSlot);
    this.buffer = shared ? new RoundRobinBuffer(driver, shared, spec.types, this.counters) : new DirectBuffer();
    this.choices.buffer = shared ? 'round robin' : 'direct';
  }

  override prepare(): void {
    this.reader = this.source.open(this.spec, this.driver, this);
  }

  override hasOutput(): boolean {
    return this.buffer.hasChunk || this.canRead() || (this.isInputActive && this.reader?.isDone === true);
  }

  override isFinished(): boolean {
    return this.buffer.isDrained;
  }

  /** Reading comes first, so that siblings are fed before this driver turns to its own share. */
  override pullChunk(): Chunk | undefined {
    const { reader, buffer, scratch } = this;
    scratch.reset();
    if (reader && this.canRead() && buffer.reserve()) {
      buffer.put(reader.read(scratch, this.query.settings.chunk_rows));
      this.morsel = reader.morsel;
    }
    if (this.isInputActive && reader?.isDone) {
      this.isInputActive = false;
      buffer.finishInput();
    }
    return this.canRead() ? undefined : buffer.take(scratch);
  }

  override close(): void {
    this.counters.bufferCapacity = this.buffer.capacity;
    this.reader?.close();
  }

  private canRead(): boolean {
    return this.reader !== undefined && !this.reader.isDone && this.reader.isReady && this.buffer.hasRoom;
  }
}

function dealsChunks(spec: ScanSpec, { settings, data }: QueryContext, { rowCount, readerCount }: ScanExtent): boolean {
  if (!spec.mayReorder || settings.shared_scan !== 'auto') return spec.mayReorder && settings.shared_scan === 'on';
  return spec.feedsCostlyJoin && readerCount < data.threads && rowCount >= MIN_CHUNKS_TO_DEAL * settings.chunk_rows;
}

/** Every scan reads through the balanced chunk buffer, whatever its rows come from. */
export function scanFactory<Spec extends ScanSpec>(source: ScanSource<Spec>): OperatorFactory<Spec> {
  return {
    parallelism(spec: Spec, query: QueryContext): number {
      const extent = source.extent(spec, query);
      return dealsChunks(spec, query, extent) ? Infinity : extent.readerCount;
    },
    share(spec: Spec, query: QueryContext, dop: number): void {
      if (dealsChunks(spec, query, source.extent(spec, query))) {
        query.setSlot(spec.bufferSlot, RoundRobinBuffer.share(query, dop));
      }
      source.share?.(spec, query, dop);
    },
    create: (spec: Spec, driver: DriverContext): Operator => new ScanOperator(spec, source, driver),
  };
}

/** A driver that only takes chunks which others have read gets this reader. */
export const IDLE_READER: MorselReader = { isDone: true, isReady: true, read: () => undefined, close: () => {} };
