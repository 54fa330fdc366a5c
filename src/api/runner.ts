import type { RecordBatch, Table } from 'apache-arrow';
import { BatchStream, StreamOutput } from './batch-stream.js';
import { Call } from './call.js';
import { Cancellation } from './cancellation.js';
import type { Engine } from './engine.js';
import type { CallOptions, ExecResult, Parameters, RowsOptions } from './options.js';
import { ArrowOutput, DISCARD, type Output, RowsOutput } from './output.js';
import { Script } from './script.js';

/** Text is parsed within the call, so that a syntax error is a rejection like any other. */
export type Source = string | (() => Script);

/** The five ways to run SQL, for a database and its prepared statements alike. */
export class Runner {
  /** `engine` throws once the database is closed. Nothing else refers to it, so its memory can go. */
  constructor(readonly engine: () => Engine) {}

  async exec(source: Source, parameters?: Parameters, options?: CallOptions): Promise<ExecResult> {
    return { changes: await this.run(source, parameters, options, DISCARD) };
  }

  async rows(source: Source, parameters?: Parameters, options?: RowsOptions): Promise<unknown[]> {
    const output = new RowsOutput(options ?? {});
    await this.run(source, parameters, options, output);
    return output.finish();
  }

  async query(source: Source, parameters?: Parameters, options?: CallOptions): Promise<Table> {
    const output = new ArrowOutput();
    await this.run(source, parameters, options, output);
    return output.finish();
  }

  async ipc(source: Source, parameters?: Parameters, options?: CallOptions): Promise<Uint8Array> {
    const output = new ArrowOutput();
    await this.run(source, parameters, options, output);
    return output.finishIpc();
  }

  /** The query starts now, so it reads the version of this moment, and waits once it is a few chunks ahead. */
  stream(source: Source, parameters?: Parameters, options?: CallOptions): AsyncIterableIterator<RecordBatch> {
    const output = new StreamOutput();
    let wait = (change: Promise<void>): Promise<void> => change;
    const start = async (): Promise<void> => {
      const { workers } = this.engine().runtime;
      wait = (change) => (output.ended ? change : workers.keepAliveDuring(change));
      await this.start(source, parameters, options, output, output.cancellation);
    };
    start().then(
      () => output.end(),
      (error: unknown) => output.end({ error }),
    );
    return new BatchStream(output, wait);
  }

  /** Resolves to the number of rows written. */
  run(
    source: Source,
    parameters: Parameters | undefined,
    options: CallOptions | undefined,
    output: Output,
  ): Promise<number> {
    return this.engine().runtime.workers.keepAliveDuring(
      this.start(source, parameters, options, output, new Cancellation()),
    );
  }

  private start(
    source: Source,
    parameters: Parameters | undefined,
    options: CallOptions | undefined,
    output: Output,
    cancellation: Cancellation,
  ): Promise<number> {
    const engine = this.engine();
    return engine.call(options?.signal, cancellation, async () => {
      const script = typeof source === 'function' ? source() : new Script(source);
      const call = new Call(engine, cancellation, options ?? {}, script.sql, script.bind(parameters));
      await call.runScript(script, output);
      return call.changes;
    });
  }
}
