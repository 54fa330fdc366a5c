import { setImmediate } from 'node:timers/promises';
import type { Output } from '../engine/output.js';
import { FileOptions } from '../io/files/file-options.js';
import { csvWriter } from '../io/output/csv-writer.js';
import type { FormatWriter, WriteRequest } from '../io/output/format-writer.js';
import { jsonWriter } from '../io/output/json-writer.js';
import type { ResultConsumer } from '../pipeline/caller.js';
import { uniqueNames } from '../plan/bind/scope.js';
import type { Column } from '../types/sql-type.js';
import type { Heap } from '../wasm/heap.js';
import { write } from './print.js';
import { tableWriter } from './table-writer.js';
import { escapeLines } from './terminal-text.js';

const WRITERS = {
  table: tableWriter,
  csv: csvWriter,
  json: (request: WriteRequest) => jsonWriter({ ...request, options: new FileOptions([['array', true]]) }),
} as const;

export type OutputFormat = keyof typeof WRITERS;

export interface OutputStyle {
  readonly format: OutputFormat;
  /** Only CSV output heeds this. */
  readonly escapesFormulas: boolean;
}

export function isOutputFormat(name: string): name is OutputFormat {
  return Object.hasOwn(WRITERS, name);
}

/** How many chunks the query may be ahead of the output. More would only take memory. */
const MAX_WAITING = 8;

/** Writes a script's results to standard output as they come, and holds the query up while that is behind. */
export class ResultPrinter implements Output {
  readonly wantsEveryResult = true;
  /** Statements run under this signal. It is also aborted when the output fails, with that failure as its reason. */
  readonly signal: AbortSignal;
  private readonly failure = new AbortController();
  private writer?: FormatWriter;
  private hasResult = false;
  /** The results of a write, until it has committed. */
  private held?: Iterable<Uint8Array>[];
  private written: Promise<void> = Promise.resolve();
  private waiting = 0;
  private wake?: () => void;

  constructor(
    private readonly style: OutputStyle,
    interruption: AbortSignal,
    private readonly beforeWrite: () => void,
  ) {
    this.signal = this.failure.signal;
    if (interruption.aborted) this.failure.abort();
    interruption.addEventListener('abort', () => this.failure.abort());
  }

  holdBack(): void {
    this.endResult();
    this.held ??= [];
  }

  open(heap: Heap, given: readonly Column[]): ResultConsumer {
    this.endResult();
    if (given.length === 0) return { append: () => {} };
    const { format, escapesFormulas } = this.style;
    if (this.hasResult && format === 'table') this.enqueue([Buffer.from('\n')]);
    this.hasResult = true;
    const names = uniqueNames(given.map(({ name }) => name));
    const columns = format === 'table' ? given : given.map(({ type }, index) => ({ name: names[index], type }));
    const options = new FileOptions([['escape_formulas', escapesFormulas]]);
    const writer = WRITERS[format]({ columns, heap, formatName: format, options });
    this.writer = writer;
    const isFull = (): boolean => this.waiting >= MAX_WAITING;
    return {
      get isFull(): boolean {
        return isFull();
      },
      attach: (wake) => {
        this.wake = wake;
      },
      append: (chunk, scratch) => this.enqueue(writer.append(chunk, scratch)),
    };
  }

  /** Resolves once the call that this is the output of has ended, and its rows are written. */
  async print(call: Promise<unknown>): Promise<void> {
    try {
      await call;
      this.endResult();
      const { held = [] } = this;
      this.held = undefined;
      for (const pieces of held) this.enqueue(pieces);
    } finally {
      await this.written;
    }
    this.signal.throwIfAborted();
  }

  private endResult(): void {
    if (this.writer) this.enqueue(this.writer.finish());
    this.writer = undefined;
  }

  private enqueue(pieces: Iterable<Uint8Array>): void {
    if (this.held) return void this.held.push(pieces);
    this.waiting++;
    this.written = this.written
      .then(() => this.writeAll(pieces))
      .catch((error: unknown) => this.failure.abort(error))
      .then(() => {
        if (this.waiting-- === MAX_WAITING) this.wake?.();
      });
  }

  /** Files and pipes get the data as it is. */
  private async writeAll(pieces: Iterable<Uint8Array>): Promise<void> {
    const { stdout } = process;
    for (const bytes of pieces) {
      if (this.signal.aborted) return;
      this.beforeWrite();
      await write(stdout, stdout.isTTY ? escapeLines(Buffer.from(bytes).toString()) : bytes);
      // A write to a terminal or a file ends at once, which would leave no turn for Ctrl-C.
      await setImmediate();
    }
  }
}
