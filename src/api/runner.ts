import type { RecordBatch, Table } from 'apache-arrow';
import { Call } from '../engine/call.js';
import type { ArrowOptions, CallOptions, ExecResult, ExportOptions } from '../engine/call-options.js';
import { Cancellation } from '../engine/cancellation.js';
import type { Connection } from '../engine/connection.js';
import { ExportOutput } from '../engine/export-output.js';
import { arrowCost, HeldResult, OBJECT_COST } from '../engine/held-result.js';
import { ArrowOutput, DISCARD, IpcOutput, type Output, RowsOutput } from '../engine/output.js';
import type { Script } from '../engine/script.js';
import { ScriptRun } from '../engine/script-run.js';
import { SmallStatements } from '../engine/small-statements.js';
import { classOf } from '../io/js-values.js';
import { toMorselError } from '../types/errors.js';
import { typeText } from '../types/sql-type.js';
import { BatchStream, StreamOutput } from './batch-stream.js';
import { checkOptions, type OptionRules } from './check-options.js';
import { ARROW_RULES, CALL_RULES, ROWS_RULES } from './option-rules.js';
import type { Parameters, RowsOptions, RunResult } from './options.js';

/** Text is parsed within the call, so that a syntax error is a rejection like any other. */
export type Source = string | (() => OwnScript);

/** A watch's script runs its query in a way of its own. */
type OwnScript = Script & { run?(call: Call, output: Output): Promise<void> };

interface Request {
  readonly source: Source;
  readonly parameters?: Parameters;
  readonly options?: CallOptions;
}

/** A call whose text is parsed, and whose parameters are read. */
interface Begun {
  readonly script: OwnScript;
  readonly call: Call;
}

/** The ways to run SQL, for a database, a transaction, a snapshot and a prepared statement alike. */
export class Runner {
  /** `connect` throws once the database is closed. Nothing else refers to its engine, so its memory can go. */
  constructor(readonly connect: () => Connection) {}

  async exec(source: Source, parameters?: Parameters, options?: CallOptions): Promise<ExecResult> {
    checkOptions('exec', options, CALL_RULES);
    const running = this.run({ source, parameters, options }, DISCARD);
    return { changes: typeof running === 'number' ? running : await running };
  }

  async rows(source: Source, parameters?: Parameters, options?: RowsOptions): Promise<unknown[]> {
    const output = this.rowsOutput('rows', options);
    const running = this.run({ source, parameters, options }, output);
    if (typeof running !== 'number') await running;
    return output.finish();
  }

  /** The public `run`. */
  async result(source: Source, parameters?: Parameters, options?: RowsOptions): Promise<RunResult<unknown>> {
    const output = this.rowsOutput('run', options);
    const changes = await this.run({ source, parameters, options }, output);
    const columns = output.columns.map(({ name, type }) => ({ name, type: typeText(type) }));
    return { rows: output.finish(), columns, changes };
  }

  async query(source: Source, parameters?: Parameters, options?: ArrowOptions): Promise<Table> {
    checkOptions('query', options, ARROW_RULES);
    const output = new ArrowOutput(new HeldResult(arrowCost(1)), options?.decimals);
    await this.run({ source, parameters, options }, output);
    return output.finish();
  }

  async ipc(source: Source, parameters?: Parameters, options?: ArrowOptions): Promise<Uint8Array> {
    checkOptions('ipc', options, ARROW_RULES);
    // The batches, and then the bytes that they are copied into.
    const output = new IpcOutput(new HeldResult(arrowCost(2)), options?.decimals);
    await this.run({ source, parameters, options }, output);
    return output.bytes;
  }

  async export(source: Source, parameters?: Parameters, options?: ExportOptions): Promise<Uint8Array> {
    // The format's writer checks the other options.
    const isObject = classOf(options) === 'Object';
    checkOptions(
      'export',
      isObject ? { signal: options?.signal, onProgress: options?.onProgress } : options,
      CALL_RULES,
    );
    const output = new ExportOutput({ ...options }, this.connect().engine.platform.yieldToHost);
    await this.run({ source, parameters, options }, output);
    return output.bytes;
  }

  stream(source: Source, parameters?: Parameters, options?: ArrowOptions): AsyncIterableIterator<RecordBatch> {
    const output = new StreamOutput(new ArrowOutput(undefined, options?.decimals), () => new HeldResult(arrowCost(1)));
    return this.streamTo(output, { source, parameters, options }, ARROW_RULES);
  }

  /** Streams the same values that `rows` gives, as connectors need. */
  streamRows(source: Source, parameters?: Parameters, options?: RowsOptions): AsyncIterableIterator<unknown[]> {
    const output = new StreamOutput(new RowsOutput(options ?? {}), () => this.heldRows());
    return this.streamTo(output, { source, parameters, options }, ROWS_RULES);
  }

  /** Gives the number of rows written, and no promise if the statement was small. */
  run(request: Request, output: Output): number | Promise<number> {
    const connection = this.connect();
    const { engine } = connection;
    const begun = begin(connection, request, new Cancellation());
    const outcome = !begun.script.run && SmallStatements.of(engine).tryCall(begun.call, begun.script, output);
    if (outcome === true) return begun.call.changes;
    return engine.runtime.workers.keepAliveDuring(
      outcome ? outcome.then(() => begun.call.changes) : finish(begun, request, output),
    );
  }

  private rowsOutput(call: string, options: RowsOptions | undefined): RowsOutput {
    checkOptions(call, options, ROWS_RULES);
    return new RowsOutput(options ?? {}, this.heldRows());
  }

  private heldRows(): HeldResult {
    return new HeldResult(OBJECT_COST, this.connect().engine.platform.objectBytes);
  }

  /** The query starts now, so it reads the version of this moment, and waits once it is a few chunks ahead. */
  private streamTo<Batch>(
    output: StreamOutput<Batch>,
    request: Request,
    rules: OptionRules<CallOptions>,
  ): AsyncIterableIterator<Batch> {
    const start = async (): Promise<void> => {
      checkOptions('stream', request.options, rules);
      const connection = this.connect();
      output.workers = connection.engine.runtime.workers;
      await finish(begin(connection, request, output.cancellation), request, output);
    };
    start().then(
      () => output.end(),
      (error: unknown) => output.end({ error }),
    );
    return new BatchStream(output);
  }
}

function begin(connection: Connection, { source, parameters, options }: Request, cancellation: Cancellation): Begun {
  if (options?.signal?.aborted) throw options.signal.reason;
  try {
    const script = typeof source === 'function' ? source() : connection.session.names.scripts.scriptOf(source);
    return { script, call: new Call(connection, cancellation, options ?? {}, script.sql, script.bind(parameters)) };
  } catch (error) {
    throw toMorselError(error);
  }
}

function finish({ script, call }: Begun, { options }: Request, output: Output): Promise<number> {
  const { connection, cancellation } = call;
  return (connection.guest ?? connection.engine).call(options?.signal, cancellation, async () => {
    try {
      await (script.run?.(call, output) ?? new ScriptRun(call, script, output).run());
      if (output.complete) await output.complete(cancellation, connection.engine.platform.yieldToHost);
    } finally {
      output.heldResult?.release();
    }
    return call.changes;
  });
}
