import type { DataInput } from '../io/data-input.js';
import type { PipelinePlan } from '../plan/plan.js';
import type { PlanRequest } from '../plan/plan-request.js';
import type { TableSchema } from '../storage/schema.js';
import { typeText } from '../types/sql-type.js';
import { MAX_CHUNK_ROWS } from '../wasm/chunk.js';
import { KeptPlan } from './kept-plan.js';
import type { SessionNames } from './session-names.js';

const MAX_PLANS_PER_TABLE = 16;

/** For each connection and table, the plans by the shape of their data. The oldest comes first. */
const known = new WeakMap<SessionNames, WeakMap<TableSchema, Map<string, KeptPlan>>>();

/** The place of one `insert` among the kept plans. A live table gets a few rows of the same shape again and again. */
export class InsertPlans {
  private readonly plans: Map<string, KeptPlan>;
  private readonly shape: string;

  private constructor(names: SessionNames, schema: TableSchema, input: DataInput, onConflict?: string) {
    const tables = known.get(names) ?? new WeakMap<TableSchema, Map<string, KeptPlan>>();
    this.plans = tables.get(schema) ?? new Map();
    known.set(names, tables.set(schema, this.plans));
    const columns = input.columns.map(({ name, type }) => [name, typeText(type)]);
    // A plan suits up to four times the rows that it was made for. None and one are classes of their own.
    const sizeClass = Math.ceil(Math.log2(input.estimatedRows) / 2);
    this.shape = JSON.stringify([onConflict, sizeClass, input.partial, columns]);
  }

  /** Gives nothing for more than a chunk of rows, beside which planning costs little. */
  static for(names: SessionNames, schema: TableSchema, input: DataInput, onConflict?: string): InsertPlans | undefined {
    return input.estimatedRows <= MAX_CHUNK_ROWS ? new InsertPlans(names, schema, input, onConflict) : undefined;
  }

  /** The plan lacks its one input, which is the data. */
  find(request: PlanRequest): KeptPlan | undefined {
    const kept = this.plans.get(this.shape);
    return kept?.holdsFor(request) && kept.suits(request) ? kept : undefined;
  }

  keep(plan: PipelinePlan, request: PlanRequest): void {
    const { plans, shape } = this;
    plans.delete(shape);
    if (plans.size === MAX_PLANS_PER_TABLE) plans.delete([...plans.keys()][0]);
    plans.set(shape, new KeptPlan({ ...plan, inputs: [] }, request));
  }
}
