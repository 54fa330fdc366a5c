import type { Kept, SignedRows } from '../../operators/watch/kept.js';
import { KeptGroups } from '../../operators/watch/kept-groups.js';
import { KeptMatches } from '../../operators/watch/kept-matches.js';
import { KeptRows } from '../../operators/watch/kept-rows.js';
import { KeptTop } from '../../operators/watch/kept-top.js';
import type { ResultConsumer } from '../../pipeline/caller.js';
import type { PipelinePlan } from '../../plan/plan.js';
import type { PlanRequest } from '../../plan/plan-request.js';
import type { ChangeStep, StatePlan, WatchPlan } from '../../plan/watch/plan-watch.js';
import type { Manifest } from '../../storage/manifest.js';
import { TableVersion } from '../../storage/table-version.js';
import type { Steps } from '../../types/steps.js';
import type { Input } from '../../wasm/chunk-reader.js';
import type { Heap, Pointer } from '../../wasm/heap.js';
import { MemoryAccount } from '../../wasm/memory-account.js';
import type { Call } from '../call.js';
import type { Output } from '../output.js';
import type { Changes } from './backlog.js';

/** Records that no row needs any more stay until the state is built again. It may always have this many bytes of them. */
const MIN_WASTED_BYTES = 2 ** 16;
/** A table sets aside room for a whole chunk, whether or not its rows are new. This is about what one of them takes. */
const SPARE_BYTES_PER_ROW = 2 ** 8;

/** Sends a plan's rows to a state. It cannot start again, since the state has taken some of them. */
function into(add: (rows: SignedRows) => Steps, areSigned: boolean): Output {
  const consumer: ResultConsumer & { work?: Steps } = {
    append({ columns, rowCount: count }, scratch): void {
      const signs = areSigned ? columns[columns.length - 1].flat().data : 0;
      consumer.work = add({ columns, signs, count, scratch });
    },
  };
  return { isInternal: true, open: () => consumer };
}

/** The states of one watch, as they are at one version. After an error they are at none, and can only be freed. */
export class WatchState {
  /**
   * How many spare values the next state's `min`, `max` and top-N should hold, as src/operators/watch/depth.ts has it. This
   * grows when deletes have used up the spare ones here.
   */
  wantedDepth: number;
  private readonly arena: Pointer;
  private readonly account: MemoryAccount;
  private readonly states: Kept[] = [];
  private maxBytes = 0;
  private largestChunk = 0;

  constructor(
    private readonly heap: Heap,
    readonly plan: WatchPlan,
    private readonly depth: number,
    allowance: number,
  ) {
    this.wantedDepth = depth;
    this.arena = MemoryAccount.allocateArena(heap);
    this.account = new MemoryAccount(heap, this.arena);
    this.account.restrict(allowance, 0);
  }

  get bytes(): number {
    return this.account.held;
  }

  /** Whether the result may differ from the last one that was read. */
  get isTouched(): boolean {
    return !this.plan.followsStates || this.states.some((state) => state.isTouched);
  }

  async load(call: Call, request: PlanRequest): Promise<void> {
    for (const plan of this.plan.states) this.states.push(await this.loaded(call, request, plan, plan.load));
    // Building it again costs a scan, so a larger table may leave more waste before that.
    const scannedRows = this.plan.states.reduce((sum, state) => sum + state.scannedRows, 0);
    this.maxBytes = 2 * this.bytes + Math.max(MIN_WASTED_BYTES, scannedRows);
  }

  /** Brings the states to the request's version. Returns false if they have to be built again instead. */
  async apply(call: Call, request: PlanRequest, changes: Changes): Promise<boolean> {
    const { states } = this;
    const plans = this.plan.states;
    // The changed keys of a join must be complete before they are read. They never depend on themselves.
    const done = new Set<number>();
    const applyTo = async (position: number): Promise<void> => {
      done.add(position);
      for (const step of plans[position].steps) {
        const { source } = step;
        if (typeof source === 'number' && !done.has(source)) await applyTo(source);
        const rows = typeof source === 'number' ? states[source] : changes.rows.get(source.id);
        if (rows?.estimatedRows) await this.runStep(call, request, step, changes, rows, states[position]);
      }
    };
    for (let position = 0; position < states.length; position++) if (!done.has(position)) await applyTo(position);
    for (const [position, state] of states.entries()) {
      const wantedDepth = state.settle();
      if (wantedDepth) {
        this.wantedDepth = wantedDepth;
        return false;
      }
      const { reload } = plans[position];
      if (reload && state instanceof KeptTop && state.isOverfull) {
        states[position] = await this.loaded(call, request, plans[position], { ...reload, inputs: states });
        state.free();
      }
    }
    return this.bytes <= this.maxBytes + this.largestChunk * SPARE_BYTES_PER_ROW;
  }

  /**
   * Reads the result from the state. This fails when memory is short, since to wait and start again would keep the very
   * memory that others wait for.
   */
  read(call: Call, request: PlanRequest, output: Output): Promise<void> {
    for (const state of this.states) state.isTouched = false;
    const withoutRewind: Output = { open: (heap, columns) => output.open(heap, columns) };
    return call.execute({ ...(this.plan.result as PipelinePlan), inputs: this.states }, request, withoutRewind);
  }

  free(): void {
    if (!this.heap.isRetired) this.heap.free(this.arena);
  }

  private async loaded(call: Call, request: PlanRequest, plan: StatePlan, rows: PipelinePlan): Promise<Kept> {
    const state = this.create(plan);
    const add = plan.loadsTotals && state instanceof KeptGroups ? state.addTotals : state.add;
    await call.execute(rows, request, into(add.bind(state), false));
    state.settle();
    state.isTouched = true;
    return state;
  }

  private create(plan: StatePlan): Kept {
    const { heap, arena, depth } = this;
    const { shape } = plan;
    if (shape.kind === 'groups') return new KeptGroups(heap, arena, shape.layout, depth);
    if (shape.kind === 'top') return new KeptTop(heap, arena, shape, depth);
    if (shape.kind === 'matches') return new KeptMatches(heap, arena, shape.types);
    return new KeptRows(heap, arena, shape.types, plan.maxRows);
  }

  /** The old versions of tables are given ids of their own, in a version that only this step sees. */
  private async runStep(
    call: Call,
    request: PlanRequest,
    { plan, oldTables }: ChangeStep,
    { rows, before }: Changes,
    input: Input,
    state: Kept,
  ): Promise<void> {
    const inputs = [input];
    const output = into((signed) => {
      this.largestChunk = Math.max(this.largestChunk, signed.count);
      return state.add(signed);
    }, true);
    const changed = oldTables.filter((position) => rows.has(plan.tables[position].schema.id));
    if (changed.length === 0) return call.execute({ ...plan, inputs }, request, output);
    const tables = [...plan.tables];
    for (const position of changed) {
      const { schema, tablets } = (before as Manifest).tableWithId(tables[position].schema.id) as TableVersion;
      tables[position] = new TableVersion({ ...schema, id: -schema.id }, tablets);
    }
    const manifest = request.manifest.with({ tables: changed.map((position) => [`\0${position}`, tables[position]]) });
    try {
      await call.execute({ ...plan, tables, inputs }, { ...request, manifest }, output);
    } finally {
      manifest.unpin();
    }
  }
}
