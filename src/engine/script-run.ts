import { isLibraryLoaded, loadLibrary } from '../functions/built-ins.js';
import { Catalog } from '../plan/catalog.js';
import type { PlanRequest } from '../plan/plan-request.js';
import { applySetting, isSetting } from '../plan/statements/apply-setting.js';
import type { ParsedStatement, Statement } from '../sql/ast.js';
import { errorAt } from '../sql/source-error.js';
import { foldName } from '../storage/schema.js';
import type { Call } from './call.js';
import { argumentsOf, prepare, preparedNamed, setVariable, withParameters } from './named-statements.js';
import { DISCARD, type Output } from './output.js';
import { Script } from './script.js';
import { SnapshotSession, TransactionSession } from './session.js';
import { admitToAll } from './write-gate.js';

function isControl({ statement: { kind } }: ParsedStatement): boolean {
  return kind === 'begin' || kind === 'commit' || kind === 'rollback';
}

const READS: readonly Statement['kind'][] = [
  'query',
  'copyTo',
  'analyze',
  'set',
  'setVariable',
  'prepare',
  'execute',
  'deallocate',
];

function isWrite(statement: Statement): boolean {
  if (statement.kind === 'explain') return statement.analyze && isWrite(statement.statement);
  return !READS.includes(statement.kind);
}

/** Whether it commits by itself, and reads the newest version, even one that the file does not hold yet. */
function isPlainWrite(parsed: ParsedStatement | undefined): boolean {
  return (
    !!parsed && !isControl(parsed) && !/^(checkpoint|explain)$/.test(parsed.statement.kind) && isWrite(parsed.statement)
  );
}

/** Runs a script's statements in turn, and stops at the first error. */
export class ScriptRun {
  private readonly last?: ParsedStatement;
  private readonly loading?: Promise<void>;
  /** A further write goes on while the disk takes the earlier ones. This settles once the file has them. */
  private flush?: Promise<void>;
  private hasFlushFailed = false;

  constructor(
    private readonly call: Call,
    private readonly script: Script,
    private readonly output: Output,
  ) {
    this.last = script.statements.findLast((parsed) => !isControl(parsed));
    this.loading = call.cancellation.untimed(output.load?.());
    // The loading is awaited later, and its failure must not count as unhandled until then.
    this.loading?.catch(() => {});
  }

  async run(): Promise<void> {
    const { statements } = this.script;
    try {
      for (let position = 0; position < statements.length; position++) {
        if (isControl(statements[position])) position = await this.runTransaction(position);
        else await this.runStatement(statements[position], statements[position + 1]);
      }
    } finally {
      // The statements before an error must reach the file. If they fail to, that failure is the first, and is the one
      // thrown.
      if (this.flush) await this.flush;
    }
    if (this.loading) await this.loading;
  }

  private runStatement(parsed: ParsedStatement, next?: ParsedStatement): Promise<void> | undefined {
    const { call, script } = this;
    const { statement } = parsed;
    call.cancellation.throwIfCancelled();
    if (statement.kind === 'set') {
      // The library knows whether the name is one of DuckDB's.
      if (!isSetting(statement.name.text) && !isLibraryLoaded())
        return loadLibrary().then(() => this.runStatement(parsed));
      call.session.settings = applySetting(
        call.session.settings,
        (call.connection.guest ?? call.connection.engine).initialSettings,
        statement,
        script.sql,
        new Catalog(call.session.head, call.connection.permissions),
      );
      return undefined;
    }
    if (statement.kind === 'checkpoint') return this.checkpoint();
    if (statement.kind === 'setVariable') return setVariable(call, parsed, statement);
    if (statement.kind === 'prepare') return prepare(call, statement);
    if (statement.kind === 'deallocate') return void call.session.names.prepared.delete(foldName(statement.name.text));
    const output = parsed === this.last || this.output.wantsEveryResult ? this.output : DISCARD;
    const inner = statement.kind === 'explain' ? statement.statement : statement;
    if (inner.kind === 'execute') return this.execute(parsed, inner, output);
    // A result that is shown tells its reader that the statement has committed.
    const defersFlush = output === DISCARD && !this.output.wantsEveryResult && isPlainWrite(next);
    return this.runPlanned(script, parsed, output, undefined, defersFlush);
  }

  private readonly deferFlush = (durable: Promise<void>): void => {
    this.flush = durable;
    durable.catch(() => {
      this.hasFlushFailed = true;
    });
  };

  private runPlanned(
    script: Script,
    parsed: ParsedStatement,
    output: Output,
    adapt?: (request: PlanRequest) => PlanRequest,
    defersFlush = false,
  ): Promise<void> {
    const { call, loading } = this;
    const writes = isWrite(parsed.statement);
    if (writes) output.holdBack?.();
    const run = (given: PlanRequest): Promise<void> => {
      // The database has gone back to before that write, and the script must not go on without it.
      if (this.hasFlushFailed) return this.flush as Promise<void>;
      const request = adapt?.(given) ?? given;
      return loading
        ? loading.then(() => call.runStatement(script, parsed, request, output))
        : call.runStatement(script, parsed, request, output);
    };
    return call.atVersion(writes, run, defersFlush ? this.deferFlush : undefined);
  }

  /** `parsed` is the `EXECUTE`, or an `EXPLAIN` of it. */
  private async execute(
    parsed: ParsedStatement,
    execute: Statement & { kind: 'execute' },
    output: Output,
  ): Promise<void> {
    const named = preparedNamed(this.call, execute.name);
    const { sql, prepared } = named;
    const values = await argumentsOf(this.call, parsed, execute, named);
    const statement =
      parsed.statement.kind === 'explain' ? { ...parsed.statement, statement: prepared.statement } : prepared.statement;
    return this.runPlanned(new Script(sql, []), { ...prepared, statement }, output, (request) =>
      withParameters(request, sql, values),
    );
  }

  /** Whether it writes, or names a prepared statement that does. */
  private mayWrite(statement: Statement): boolean {
    if (statement.kind === 'explain') return statement.analyze && this.mayWrite(statement.statement);
    const named =
      statement.kind === 'execute' ? this.call.session.names.prepared.get(foldName(statement.name.text)) : statement;
    return isWrite(named?.kind === 'prepare' ? named.prepared.statement : statement);
  }

  /** It pins no version, so that each merge's inputs are freed before the next begins. */
  private async checkpoint(): Promise<void> {
    const { session, cancellation, connection } = this.call;
    if (connection.permissions) admitToAll(connection.permissions);
    await session.takeTurn(cancellation);
    let durable: Promise<void> | undefined;
    try {
      await connection.compactor.checkpoint(session, cancellation);
    } finally {
      durable = session.endTurn();
    }
    await durable;
    await connection.engine.durability?.shrink();
  }

  /** Runs from a `BEGIN` to its end, and returns the position of that. One that only reads waits for no writer. */
  private async runTransaction(begin: number): Promise<number> {
    const { call, script } = this;
    const { session, cancellation } = call;
    const end = this.endOfTransaction(begin);
    const body = script.statements.slice(begin + 1, end);
    const write = body.find(({ statement }) => this.mayWrite(statement));
    const opening = script.statements[begin].statement;
    if (write && opening.kind === 'begin' && opening.isReadOnly)
      throw errorAt('TRANSACTION', 'A READ ONLY transaction cannot write', script.sql, write.statement.at);
    const writes = write !== undefined;
    if (writes) await session.takeTurn(cancellation);
    if (writes && this.last && body.includes(this.last)) this.output.holdBack?.();
    const transaction = writes ? new TransactionSession(session) : new SnapshotSession(session);
    const changesBefore = call.changes;
    let commits = false;
    let durable: Promise<void> | undefined;
    call.session = transaction;
    try {
      for (const parsed of body) await this.runStatement(parsed);
      cancellation.throwIfCancelled();
      commits = script.statements[end].statement.kind === 'commit';
    } finally {
      call.session = session;
      if (!commits) call.changes = changesBefore;
      durable = transaction.end(commits) ?? undefined;
    }
    await durable;
    await call.connection.compactor.stopping;
    return end;
  }

  private endOfTransaction(begin: number): number {
    const { sql, statements } = this.script;
    const { session } = this.call.connection;
    const { kind, at } = statements[begin].statement;
    const fail = (message: string, position: number = at): Error => errorAt('TRANSACTION', message, sql, position);
    if (session instanceof TransactionSession)
      throw fail(`${kind.toUpperCase()} cannot be used in db.transaction, which ends by returning or throwing`);
    if (kind !== 'begin') throw fail(`There is no transaction to ${kind}: its BEGIN must be in the same script`);
    const end = statements.findIndex((parsed, position) => position > begin && isControl(parsed));
    if (end < 0)
      throw fail('BEGIN needs a COMMIT or ROLLBACK in the same script. To span several calls, use db.transaction');
    if (statements[end].statement.kind === 'begin')
      throw fail('Transactions cannot be nested', statements[end].statement.at);
    return end;
  }
}
