// For a statement that touches few rows, drivers, queues and their promises cost far more than the work. A direct run
// takes the same operators through the same life, in one call on the calling thread, and keeps them for the next run.

import type { Caller } from '../pipeline/caller.js';
import type { FactoryOf } from '../pipeline/driver-task.js';
import type { DriverContext, Operator, OperatorFactory, OperatorSpec } from '../pipeline/operator.js';
import type { QuerySpec } from '../pipeline/pipeline-spec.js';
import { QueryContext, type QueryData } from '../pipeline/query-context.js';
import type { Settings } from '../pipeline/settings.js';
import { entriesOf, liveRowsIn } from '../storage/rowset.js';
import { BLOCKED } from '../types/steps.js';
import type { Heap } from '../wasm/heap.js';
import type { AnySpec } from './registry.js';
import { ShortScan } from './scan/short-scan.js';
import type { TableScanSpec } from './scan/table-scan.js';

/** Thrown when the statement turns out to be long, or would have to wait. */
export const NOT_SMALL: unique symbol = Symbol('not small');

/** The clock costs as much as a step, so the shortest runs never look at it. */
const UNTIMED_STEPS = 12;

type RunData = Pick<QueryData, 'parameters' | 'tables' | 'unreadRowsets'>;

/** A pipeline, with its tail. */
interface Chain {
  readonly specs: readonly OperatorSpec[];
  readonly factories: readonly OperatorFactory<OperatorSpec>[];
  readonly isBackward: boolean;
  /** Those that are not reusable are there only while the chain runs. */
  readonly operators: (Operator | undefined)[];
  /** A chain that starts with a table's scan has the pipeline that prepares it, which a short scan makes needless. */
  readonly scan?: { readonly spec: TableScanSpec; readonly preparation: Chain; short?: ShortScan };
}

/** The pipelines, each after those that it waits for. */
function chainsOf({ pipelines }: QuerySpec, factoryOf: FactoryOf): Chain[] {
  const sourceOf = (position: number): AnySpec => pipelines[position].operators[0] as AnySpec;
  const isPreparation = (position: number): boolean => sourceOf(position).kind === 'scanPrepare';
  const chainAt = (position: number): Chain => {
    const { operators, tail, after, isBackward = false } = pipelines[position];
    const specs = [...operators, ...(tail?.operators ?? [])];
    const spec = sourceOf(position);
    const scan =
      spec.kind === 'tableScan' ? { spec, preparation: chainAt(after.find(isPreparation) as number) } : undefined;
    return { specs, factories: specs.map(factoryOf), isBackward, operators: specs.map(() => undefined), scan };
  };
  const order = new Set<number>();
  const visit = (position: number): void => {
    if (order.has(position)) return;
    pipelines[position].after.forEach(visit);
    // A union's branches come first, so their rows must fit its buffer.
    const source = sourceOf(position);
    if (source.kind === 'unionSource')
      for (const [other, { operators, tail }] of pipelines.entries()) {
        const sink = (tail?.operators ?? operators).at(-1) as AnySpec;
        if (sink.kind === 'unionSink' && sink.slot === source.slot) visit(other);
      }
    order.add(position);
  };
  for (const position of pipelines.keys()) visit(position);
  return [...order].filter((position) => !isPreparation(position)).map(chainAt);
}

/** Runs a plan without loops, again and again. After a failure it must not be used any more. */
export class DirectRun {
  private readonly chains: readonly Chain[];
  private readonly driver: DriverContext;
  /** Between runs the context has this, so that it keeps no result and no parameter alive. */
  private readonly idle: QueryData;
  private readonly releases: (() => void)[] = [];
  private deadline = 0;
  private stepCount = 0;

  constructor(
    private readonly heap: Heap,
    private readonly spec: QuerySpec,
    settings: Settings,
    factoryOf: FactoryOf,
  ) {
    this.chains = chainsOf(spec, factoryOf);
    this.idle = { state: 0, settings, parameters: [], tables: [], threads: 1, isDirect: true };
    this.driver = { query: new QueryContext(heap, this.idle, () => {}), index: 0, dop: 1 };
  }

  /** `free` must follow, also after a failure, and once a write's blocks have been retained. */
  run({ parameters, tables, unreadRowsets }: RunData, caller: Caller, deadline: number): void {
    const { chains, releases } = this;
    const state = QueryContext.allocateState(this.heap, this.spec.slotCount);
    const { settings } = this.idle;
    this.driver.query.beginRun(
      { state, settings, parameters, tables, unreadRowsets, threads: 1, isDirect: true },
      caller,
    );
    this.deadline = deadline;
    this.stepCount = 0;
    try {
      for (let position = 0; position < chains.length; position++) this.runChain(chains[position]);
    } finally {
      while (releases.length > 0) releases.pop()?.();
    }
  }

  free(): void {
    const { query } = this.driver;
    if (query.arena) this.heap.free(query.arena);
    query.beginRun(this.idle);
  }

  /** Whether a scan must read more than a morsel, whatever the parameters are. */
  hasLongScan(tables: QueryData['tables']): boolean {
    return this.chains.some(({ scan }) => {
      const access = scan?.spec.access;
      if (!access || access.keyRanges || access.runtimeFilters.some(({ index }) => index)) return false;
      return liveRowsIn(entriesOf(tables[access.table])) > this.idle.settings.morsel_rows;
    });
  }

  private runChain(chain: Chain): void {
    const { specs, factories, operators } = chain;
    const short = chain.scan && this.startScan(chain, chain.scan);
    let openCount = 0;
    try {
      for (; openCount < specs.length; openCount++) {
        const kept = operators[openCount];
        if (kept) kept.revive();
        else
          operators[openCount] = openCount === 0 && short ? short : this.create(specs[openCount], factories[openCount]);
      }
      const open = operators as Operator[];
      for (let position = 0; position < openCount; position++) open[position].prepare();
      // As in a driver, the later operators are asked first, since one may be finished before any row comes.
      let position = openCount - 1;
      while (position >= 0 && !this.drain(open, position, chain.isBackward)) position--;
      if (position < 0) throw NOT_SMALL;
    } finally {
      for (let position = 0; position < openCount; position++) {
        const operator = operators[position] as Operator;
        if (!operator.isFinishing) operator.setFinishing();
        operator.close();
        if (!factories[position].isReusable) operators[position] = undefined;
      }
    }
  }

  /** Gives the short scan if that can do the work, and otherwise prepares the usual one. */
  private startScan({ factories }: Chain, scan: NonNullable<Chain['scan']>): ShortScan | undefined {
    scan.short ??= new ShortScan(scan.spec, this.driver);
    scan.short.revive();
    if (scan.short.findRows()) return scan.short;
    this.runChain(scan.preparation);
    if ((factories[0].parallelism?.(scan.spec, this.driver.query) ?? 1) > 1) throw NOT_SMALL;
    return undefined;
  }

  private create(spec: OperatorSpec, factory: OperatorFactory<OperatorSpec>): Operator {
    const { query } = this.driver;
    if (factory.release) this.releases.push(() => factory.release?.(spec, query));
    factory.share?.(spec, query, 1);
    return factory.create(spec, this.driver);
  }

  /** Passes all that this operator can give through the later ones. Returns whether the chain has come to its end. */
  private drain(operators: readonly Operator[], position: number, announcesMorsels = false): boolean {
    const operator = operators[position];
    const next = position + 1 < operators.length ? operators[position + 1] : undefined;
    for (;;) {
      if (operator.work) {
        const { done, value } = operator.work.next();
        if (value === BLOCKED) throw NOT_SMALL;
        if (done) operator.work = undefined;
      } else if (operator.isFinished()) {
        if (!next) return true;
        next.setFinishing();
        if (this.drain(operators, position + 1)) return true;
        throw NOT_SMALL;
      } else if (operator.hasOutput()) {
        const morsel = announcesMorsels && operator.morsel;
        const chunk = operator.pullChunk();
        if (announcesMorsels && operator.morsel !== morsel) this.announce(operators, operator.morsel as number);
        if (next && chunk && chunk.rowCount > 0) {
          if (!next.needsInput()) throw NOT_SMALL;
          next.pushChunk(chunk);
          if (this.drain(operators, position + 1)) return true;
        }
      } else {
        return false;
      }
      if (++this.stepCount > UNTIMED_STEPS && performance.now() > this.deadline) throw NOT_SMALL;
    }
  }

  private announce(operators: readonly Operator[], morsel: number): void {
    for (let position = 1; position < operators.length; position++) {
      operators[position].beginMorsel(morsel);
      this.drain(operators, position);
    }
  }
}
