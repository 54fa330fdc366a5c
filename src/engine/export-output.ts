import type { ResultConsumer } from '../pipeline/caller.js';
import type { YieldToHost } from '../types/platform.js';
import type { Column } from '../types/sql-type.js';
import type { Heap } from '../wasm/heap.js';
import type { ExportOptions } from './call-options.js';
import type { Cancellation } from './cancellation.js';
import type { Export, ExportedFile } from './export.js';
import { arrowCost, HeldResult } from './held-result.js';
import { DISCARD, type Output } from './output.js';

/** Stands in for the writers of files until they have loaded, so that the call takes its version at once. */
export class ExportOutput implements Output {
  readonly heldResult: HeldResult = new HeldResult(arrowCost(0));
  bytes: Uint8Array = new Uint8Array();
  private export?: Export;
  private file?: ExportedFile;
  private isOfWrite = false;

  constructor(
    private readonly options: ExportOptions,
    private readonly yieldToHost: YieldToHost,
  ) {}

  async load(): Promise<void> {
    const { Export } = await import('./files.js');
    this.export = new Export(this.options, this.heldResult, this.yieldToHost);
  }

  holdBack(): void {
    this.isOfWrite = true;
  }

  open(heap: Heap, columns: readonly Column[]): ResultConsumer {
    this.file = columns.length > 0 ? this.export?.open(heap, columns) : undefined;
    return this.file ?? DISCARD.open(heap, columns);
  }

  rewind(): void {
    this.heldResult.release();
  }

  /** A write has committed by now, and can no longer be cancelled. */
  async complete(cancellation: Cancellation): Promise<void> {
    if (this.file) this.bytes = await this.file.finish(this.isOfWrite ? undefined : cancellation.toSignal());
  }
}
