// For a statement that touches few rows, drivers, queues and their promises cost far more than the work. A direct run
// takes the same operators through the same life, in one call on the calling thread, and keeps them for the next run.

import type { Caller } from '../pipeline/caller.js';
import type { FactoryOf } from '../pipeline/driver-task.js';
import type { DriverContext, Operator, OperatorFactory, OperatorSpec } from '../pipeline/operator.js';
import { operatorsOf, type QuerySpec } from '../pipeline/pipeline-spec.js';
import { QueryContext, type QueryData } from '../pipeline/query-context.js';
import type { Settings } from '../pipeline/settings.js';
import { entriesOf, liveRowsIn } from '../storage/rowset.js';
import { BLOCKED } from '../types/steps.js';
import type { Heap } from '../wasm/heap.js';
import type { AnySpec } from './registry.js';
import { ShortScan } from './scan/short-scan.js';
import type { TableScanSpec } from './scan/table-scan.js';

/** How far a chain has come. It is abandoned when the statement turns out to be long, or would have to wait. */
type Progress = 'needs input' | 'ended' | 'abandoned';

/** The clock costs as much as a step, so the shortest runs never look at it. */
const UNTIMED_STEPS = 24;

type RunData = Pick<QueryData, 'parameters' | 'tables' | 'unreadRowsets'>;

/** A table's scan. Its usual form needs a pipeline that prepares it, and its short form does not. */
interface Scan {
  readonly spec: TableScanSpec;
  readonly preparation: Chain;
  short?: ShortScan;
}

/** The operators of one pipeline, from its source to its sink. */
interface Chain {
  readonly specs: readonly OperatorSpec[];
  readonly factories: readonly OperatorFactory<OperatorSpec>[];
  readonly isBackward: boolean;
  /** There is an operator for each spec. Between runs only the reusable ones are there. */
  readonly operators: (Operator | undefined)[];
  /** This is set if the source is a table's scan. */
  readonly scan?: Scan;
}

/** The pipelines, each after the pipelines that it waits for. */
function chainsOf({ pipelines }: QuerySpec, factoryOf: FactoryOf): Chain[] {
  const sourceOf = (position: number): AnySpec => pipelines[position].operators[0] as AnySpec;
  const isPreparation = (position: number): boolean => sourceOf(position).kind === 'scanPrepare';
  const chainAt = (position: number): Chain => {
    const { after, isBackward = false } = pipelines[position];
    const specs = operatorsOf(pipelines[position]);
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
      for (const [other, pipeline] of pipelines.entries()) {
        const sink = operatorsOf(pipeline).at(-1) as AnySpec;
        if (sink.kind === 'unionSink' && sink.slot === source.slot) visit(other);
      }
    order.add(position);
  };
  for (const position of pipelines.keys()) visit(position);
  return [...order].filter((position) => !isPreparation(position)).map(chainAt);
}

/** Runs a plan without loops, again and again. After a run that failed or was abandoned it must not be used any more. */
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

  /** Returns false if it was abandoned. `free` must follow in any case, once a write's blocks have been retained. */
  run({ parameters, tables, unreadRowsets }: RunData, caller: Caller, deadline: number): boolean {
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
      for (let position = 0; position < chains.length; position++) if (!this.runChain(chains[position])) return false;
      return true;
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

  /** Returns whether the chain has come to its end. */
  private runChain(chain: Chain): boolean {
    const { specs, factories, operators, scan } = chain;
    const short = scan && this.shortFormOf(scan);
    if (scan && !short && !(this.runChain(scan.preparation) && this.isForOneDriver(chain))) return false;
    let openCount = 0;
    try {
      if (short) operators[openCount++] = short;
      for (; openCount < specs.length; openCount++) {
        operators[openCount]?.revive();
        operators[openCount] ??= this.create(specs[openCount], factories[openCount]);
      }
      const open = operators as Operator[];
      for (let position = 0; position < openCount; position++) open[position].prepare();
      // As in a driver, the later operators are asked first, since one may be finished before any row comes.
      let progress: Progress = 'needs input';
      for (let position = openCount - 1; position >= 0 && progress === 'needs input'; position--)
        progress = this.drain(open, position, chain.isBackward && position === 0);
      return progress === 'ended';
    } finally {
      for (let position = 0; position < openCount; position++) {
        const operator = operators[position] as Operator;
        if (!operator.isFinishing) operator.setFinishing();
        operator.close();
        if (!factories[position].isReusable) operators[position] = undefined;
      }
    }
  }

  /** Gives nothing if this run's rows do not suit it. */
  private shortFormOf(scan: Scan): ShortScan | undefined {
    scan.short ??= new ShortScan(scan.spec, this.driver);
    scan.short.revive();
    return scan.short.findRows() ? scan.short : undefined;
  }

  private isForOneDriver({ specs, factories }: Chain): boolean {
    return (factories[0].parallelism?.(specs[0], this.driver.query) ?? 1) <= 1;
  }

  private create(spec: OperatorSpec, factory: OperatorFactory<OperatorSpec>): Operator {
    const { query } = this.driver;
    if (factory.release) this.releases.push(() => factory.release?.(spec, query));
    factory.share?.(spec, query, 1);
    return factory.create(spec, this.driver);
  }

  /** Passes all that the operator at this position can give through the later ones. */
  private drain(operators: readonly Operator[], position: number, announcesMorsels = false): Progress {
    const operator = operators[position];
    const next = position + 1 < operators.length ? operators[position + 1] : undefined;
    let progress: Progress = 'needs input';
    while (progress === 'needs input') {
      if (++this.stepCount > UNTIMED_STEPS && performance.now() > this.deadline) return 'abandoned';
      if (operator.work) {
        const { done, value } = operator.work.next();
        if (value === BLOCKED) return 'abandoned';
        if (done) operator.work = undefined;
      } else if (operator.isFinished()) {
        next?.setFinishing();
        return !next || this.drain(operators, position + 1) === 'ended' ? 'ended' : 'abandoned';
      } else if (operator.hasOutput()) {
        const morsel = announcesMorsels && operator.morsel;
        const chunk = operator.pullChunk();
        if (announcesMorsels && operator.morsel !== morsel)
          progress = this.announce(operators, operator.morsel as number);
        if (!next || !chunk || chunk.rowCount === 0) continue;
        if (!next.needsInput()) return 'abandoned';
        next.pushChunk(chunk);
        progress = this.drain(operators, position + 1);
      } else {
        break;
      }
    }
    return progress;
  }

  private announce(operators: readonly Operator[], morsel: number): Progress {
    let progress: Progress = 'needs input';
    for (let position = 1; position < operators.length && progress === 'needs input'; position++) {
      operators[position].beginMorsel(morsel);
      progress = this.drain(operators, position);
    }
    return progress;
  }
}
