import type { RecordBatch, Table } from 'apache-arrow';
import { ArrowWriter } from '../io/arrow/arrow-writer.js';
import { withDoubles } from '../io/arrow/column-writer.js';
import { type ArrowModule, arrowIfLoaded, loadArrow } from '../io/arrow/load-arrow.js';
import { toIpc } from '../io/arrow/to-ipc.js';
import { Pacer } from '../io/files/pacer.js';
import type { RowOptions } from '../io/rows/row-options.js';
import { RowsWriter } from '../io/rows/rows-writer.js';
import type { ResultConsumer } from '../pipeline/caller.js';
import type { YieldToHost } from '../types/platform.js';
import type { Column } from '../types/sql-type.js';
import type { Value } from '../types/value.js';
import type { Heap } from '../wasm/heap.js';
import { readValues } from '../wasm/values.js';
import type { Cancellation } from './cancellation.js';
import type { HeldResult } from './held-result.js';
import type { StreamReader } from './ticket.js';

/** Where the rows of a call's last statement go. */
export interface Output {
  /** The rows do not leave the engine. */
  readonly isInternal?: boolean;
  /** The output is opened for every statement of a script, and not only for the last. */
  readonly wantsEveryResult?: boolean;
  /** This counts the result against the memory limit until the call ends. */
  readonly heldResult?: HeldResult;
  /** This is set if the caller takes rows while the statement runs. */
  readonly reader?: StreamReader;
  /** Comes before anything is changed, so that a call does not fail after its write. */
  load?(): Promise<void> | undefined;
  /** This is false while `load` still has to be called. */
  readonly isLoaded?: boolean;
  /** The rows will come from a write: they must not hold it up, nor be shown before it has committed. */
  holdBack?(): void;
  open(heap: Heap, columns: readonly Column[]): ResultConsumer;
  /** Forgets the rows since `open`, so that the statement can start again. */
  rewind?(): void;
  /** Work after the last statement that still belongs to the call. */
  complete?(cancellation: Cancellation, yieldToHost: YieldToHost): Promise<void>;
}

/** An output whose rows can be taken while they come. */
export interface BatchOutput<Batch> extends Output {
  heldResult?: HeldResult;
  readonly bufferedRows: number;
  rewind(): void;
  takeBatch(): Batch | undefined;
}

export const DISCARD: Output = { isInternal: true, open: () => ({ append: () => {} }), rewind: () => {} };

/** Collects the few rows that the engine itself needs, as values. */
export class ValuesOutput implements Output {
  readonly isInternal = true;
  rows: Value[][] = [];

  open(): ResultConsumer {
    return {
      append: ({ columns, rowCount }, scratch): void => {
        const values = columns.map((column) => readValues(column.flat(), rowCount, scratch));
        for (let row = 0; row < rowCount; row++) this.rows.push(values.map((column) => column[row]));
      },
    };
  }

  rewind(): void {
    this.rows = [];
  }
}

export class RowsOutput implements BatchOutput<unknown[]> {
  columns: readonly Column[] = [];
  private writer?: RowsWriter;

  constructor(
    private readonly options: RowOptions,
    public heldResult?: HeldResult,
  ) {}

  get bufferedRows(): number {
    return this.finish().length;
  }

  open(heap: Heap, columns: readonly Column[]): ResultConsumer {
    this.columns = columns;
    this.writer = new RowsWriter(heap, columns, this.options);
    return this.heldResult?.counting(heap, columns, this.writer) ?? this.writer;
  }

  rewind(): void {
    this.writer = undefined;
    this.heldResult?.release();
  }

  takeBatch(): unknown[] {
    return this.finish().splice(0);
  }

  finish(): unknown[] {
    return this.writer?.finish() ?? [];
  }
}

export class ArrowOutput implements BatchOutput<RecordBatch> {
  private module: ArrowModule | undefined = arrowIfLoaded();
  private writer?: ArrowWriter;

  constructor(
    public heldResult?: HeldResult,
    private readonly decimals?: 'double',
  ) {}

  get bufferedRows(): number {
    return this.writer?.bufferedRows ?? 0;
  }

  protected get arrow(): ArrowModule {
    if (!this.module) throw new Error('apache-arrow was used before it was loaded');
    return this.module;
  }

  get isLoaded(): boolean {
    return this.module !== undefined;
  }

  async load(): Promise<void> {
    this.module ??= await loadArrow();
  }

  open(heap: Heap, columns: readonly Column[]): ResultConsumer {
    this.writer = new ArrowWriter(this.arrow, heap, this.decimals ? columns.map(withDoubles) : columns);
    return this.heldResult?.counting(heap, columns, this.writer) ?? this.writer;
  }

  rewind(): void {
    this.writer = undefined;
    this.heldResult?.release();
  }

  takeBatch(): RecordBatch | undefined {
    return this.bufferedRows > 0 ? this.writer?.takeBatch() : undefined;
  }

  finish(): Table {
    return this.writer?.finish() ?? new this.arrow.Table();
  }
}

export class IpcOutput extends ArrowOutput {
  bytes: Uint8Array = new Uint8Array();
  private isOfWrite = false;

  holdBack(): void {
    this.isOfWrite = true;
  }

  /** A write has committed by now, and can no longer be cancelled. */
  async complete(cancellation: Cancellation, yieldToHost: YieldToHost): Promise<void> {
    const pacer = new Pacer(this.isOfWrite ? undefined : cancellation.toSignal(), yieldToHost);
    this.bytes = await toIpc(this.arrow, this.finish(), pacer);
  }
}
