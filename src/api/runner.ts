import type { RecordBatch, Table } from 'apache-arrow';
import { Call } from '../engine/call.js';
import type { CallOptions, ExecResult } from '../engine/call-options.js';
import { Cancellation } from '../engine/cancellation.js';
import type { Connection } from '../engine/connection.js';
import { arrowCost, HeldResult, OBJECT_COST } from '../engine/held-result.js';
import { ArrowOutput, DISCARD, IpcOutput, type Output, RowsOutput } from '../engine/output.js';
import { Script } from '../engine/script.js';
import { ScriptRun } from '../engine/script-run.js';
import { BatchStream, StreamOutput } from './batch-stream.js';
import { checkOptions } from './check-options.js';
import { CALL_RULES, ROWS_RULES } from './option-rules.js';
import type { Parameters, RowsOptions } from './options.js';

/** Text is parsed within the call, so that a syntax error is a rejection like any other. */
export type Source = string | (() => Script);

interface Request {
  readonly source: Source;
  readonly parameters?: Parameters;
  readonly options?: CallOptions;
}

/** The five ways to run SQL, for a database, a transaction, a snapshot and a prepared statement alike. */
export class Runner {
  /** `connect` throws once the database is closed. Nothing else refers to its engine, so its memory can go. */
  constructor(readonly connect: () => Connection) {}

  async exec(source: Source, parameters?: Parameters, options?: CallOptions): Promise<ExecResult> {
    checkOptions('exec', options, CALL_RULES);
    return { changes: await this.run({ source, parameters, options }, DISCARD) };
  }

  async rows(source: Source, parameters?: Parameters, options?: RowsOptions): Promise<unknown[]> {
    checkOptions('rows', options, ROWS_RULES);
    const output = new RowsOutput(
      options ?? {},
      new HeldResult(OBJECT_COST, this.connect().engine.platform.objectBytes),
    );
    await this.run({ source, parameters, options }, output);
    return output.finish();
  }

  async query(source: Source, parameters?: Parameters, options?: CallOptions): Promise<Table> {
    checkOptions('query', options, CALL_RULES);
    const output = new ArrowOutput(new HeldResult(arrowCost(1)));
    await this.run({ source, parameters, options }, output);
    return output.finish();
  }

  async ipc(source: Source, parameters?: Parameters, options?: CallOptions): Promise<Uint8Array> {
    checkOptions('ipc', options, CALL_RULES);
    // The batches, and then the bytes that they are copied into.
    const output = new IpcOutput(new HeldResult(arrowCost(2)));
    await this.run({ source, parameters, options }, output);
    return output.bytes;
  }

  /** The query starts now, so it reads the version of this moment, and waits once it is a few chunks ahead. */
  stream(source: Source, parameters?: Parameters, options?: CallOptions): AsyncIterableIterator<RecordBatch> {
    const output = new StreamOutput();
    const begin = async (): Promise<void> => {
      checkOptions('stream', options, CALL_RULES);
      const connection = this.connect();
      output.workers = connection.engine.runtime.workers;
      await start(connection, { source, parameters, options }, output, output.cancellation);
    };
    begin().then(
      () => output.end(),
      (error: unknown) => output.end({ error }),
    );
    return new BatchStream(output);
  }

  /** Resolves to the number of rows written. */
  run(request: Request, output: Output): Promise<number> {
    const connection = this.connect();
    return connection.engine.runtime.workers.keepAliveDuring(start(connection, request, output, new Cancellation()));
  }
}

function start(
  connection: Connection,
  { source, parameters, options }: Request,
  output: Output,
  cancellation: Cancellation,
): Promise<number> {
  return connection.engine.call(options?.signal, cancellation, async () => {
    const script = typeof source === 'function' ? source() : new Script(source);
    const call = new Call(connection, cancellation, options ?? {}, script.sql, script.bind(parameters));
    try {
      await new ScriptRun(call, script, output).run();
      if (output.complete) await output.complete(cancellation, connection.engine.platform.yieldToHost);
    } finally {
      output.heldResult?.release();
    }
    return call.changes;
  });
}
