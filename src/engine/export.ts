import { formatOf, isGzipped } from '../io/files/file-kind.js';
import { FileOptions } from '../io/files/file-options.js';
import type { Format } from '../io/files/formats.js';
import { Pacer } from '../io/files/pacer.js';
import { FileSink, gzipped } from '../io/output/file-sink.js';
import type { ResultConsumer } from '../pipeline/caller.js';
import { uniqueNames } from '../plan/bind/scope.js';
import type { OptionValue } from '../sql/ast.js';
import { MorselError } from '../types/errors.js';
import type { NewFile, YieldToHost } from '../types/platform.js';
import type { Column } from '../types/sql-type.js';
import type { Chunk } from '../wasm/chunk.js';
import type { Heap } from '../wasm/heap.js';
import type { Scratch } from '../wasm/scratch.js';
import type { ExportOptions } from './call-options.js';
import type { HeldResult } from './held-result.js';

/** The options of `export` that are not those of a format. */
const CALL_OPTIONS = ['format', 'signal', 'onProgress'];

function isPlain(value: unknown): boolean {
  return typeof value === 'string' || typeof value === 'number' || typeof value === 'boolean';
}

/** The options as `COPY` would have them. As there, a name may be in any case. */
function copyOptionsOf(options: ExportOptions): [string, OptionValue][] {
  return Object.entries(options).flatMap(([name, value]): [string, OptionValue][] => {
    if (value === undefined || CALL_OPTIONS.includes(name)) return [];
    if ([value].flat().every(isPlain)) return [[name.toLowerCase(), value as OptionValue]];
    throw new MorselError('BINDER', `The option ${name} must be a string, a number or a boolean`);
  });
}

class FileInMemory implements NewFile {
  size = 0;
  private readonly parts: Uint8Array[] = [];

  async write(bytes: Uint8Array): Promise<void> {
    this.parts.push(bytes);
    this.size += bytes.length;
  }

  async commit(): Promise<void> {}

  async discard(): Promise<void> {}

  async join(pacer: Pacer): Promise<Uint8Array> {
    const bytes = new Uint8Array(this.size);
    let at = 0;
    for (const part of this.parts) {
      bytes.set(part, at);
      at += part.length;
      await pacer.untilReady();
    }
    return bytes;
  }
}

/** One call of `export`, checked as far as it can be without the columns. */
export class Export {
  readonly format: Format;
  readonly formatName: string;
  readonly options: readonly [string, OptionValue][];

  constructor(
    options: ExportOptions,
    readonly held: HeldResult,
    readonly yieldToHost: YieldToHost,
  ) {
    this.formatName = String(options.format ?? 'csv').toLowerCase();
    this.format = formatOf('', this.formatName);
    this.options = copyOptionsOf(options);
  }

  open(heap: Heap, columns: readonly Column[]): ExportedFile {
    return new ExportedFile(this, heap, columns);
  }
}

/** Takes the rows of one attempt at the query. It holds the query up until the format's writer has loaded. */
export class ExportedFile implements ResultConsumer {
  private readonly memory = new FileInMemory();
  private file: NewFile = this.memory;
  private countedBytes = 0;
  private readonly opening: Promise<void>;
  private sink?: FileSink;
  private failure?: { readonly error: unknown };
  private wake = (): void => {};

  constructor(
    private readonly call: Export,
    heap: Heap,
    columns: readonly Column[],
  ) {
    this.opening = this.openSink(heap, columns)
      .catch((error: unknown) => {
        this.failure = { error };
      })
      .then(() => this.wake());
  }

  get isFull(): boolean {
    return this.sink?.isFull ?? !this.failure;
  }

  attach(wake: () => void): void {
    this.wake = wake;
  }

  append(chunk: Chunk, scratch: Scratch): void {
    const { size } = this.memory;
    // The parts, and then the bytes that they are copied into.
    this.call.held.add(2 * (size - this.countedBytes), scratch);
    this.countedBytes = size;
    this.openedSink().append(chunk, scratch);
  }

  async finish(signal: AbortSignal | undefined): Promise<Uint8Array> {
    await this.opening;
    await this.openedSink().finish();
    await this.file.commit();
    return this.memory.join(new Pacer(signal, this.call.yieldToHost));
  }

  private openedSink(): FileSink {
    if (!this.sink) throw this.failure?.error;
    return this.sink;
  }

  private async openSink(heap: Heap, given: readonly Column[]): Promise<void> {
    const { format, formatName, yieldToHost } = this.call;
    const names = uniqueNames(given.map(({ name }) => name));
    const columns = given.map(({ type }, position) => ({ name: names[position], type }));
    const options = new FileOptions(this.call.options);
    const writer = (await format.loadWriter())({ columns, options, heap, formatName });
    if (isGzipped('', options.take('compression'))) this.file = gzipped(this.memory);
    options.refuseRestOfCall('export', CALL_OPTIONS);
    this.sink = new FileSink(writer, this.file, new Pacer(undefined, yieldToHost));
    this.sink.attach(() => this.wake());
  }
}
