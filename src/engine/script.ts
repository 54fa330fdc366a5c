import { classOf } from '../io/js-values.js';
import { type ParameterValue, toTypedValue } from '../io/parameters.js';
import type { PipelinePlan } from '../plan/plan.js';
import type { PlanRequest } from '../plan/plan-request.js';
import type { ParsedStatement } from '../sql/ast.js';
import { parseScript } from '../sql/parser.js';
import { MorselError } from '../types/errors.js';
import { KeptPlan, type PlanFacts } from './kept-plan.js';
import { valuesByName } from './named-parameters.js';

/** A parameter that may be NULL, or whole or not, gives a statement several plans. */
const MAX_PLANS_PER_STATEMENT = 8;

/** A file may have changed by the next run, and a `CREATE` must look at the catalog again. */
export function isReusable({ statement: { kind }, files }: ParsedStatement): boolean {
  return files.length === 0 && ['query', 'insert', 'update', 'delete', 'merge'].includes(kind);
}

/** Parsed SQL, with the plans that its statements last ran by. */
export class Script {
  readonly statements: readonly ParsedStatement[];
  readonly parameterCount: number;
  /** The newest plan comes first. */
  private readonly plans = new Map<ParsedStatement, KeptPlan[]>();
  /** The kept plan that a statement last ran by, or nothing if it had none. */
  private lastPlan?: PipelinePlan;

  constructor(
    readonly sql: string,
    statements?: readonly ParsedStatement[],
  ) {
    if (typeof sql !== 'string') throw new MorselError('SYNTAX', `SQL must be a string, not ${typeof sql}`);
    this.statements = statements ?? parseScript(sql);
    this.parameterCount = this.statements.reduce((most, { parameterCount }) => Math.max(most, parameterCount), 0);
  }

  get hasPlans(): boolean {
    return this.plans.size > 0;
  }

  /** A script for each statement, or for each transaction. Errors still point into the whole text. */
  split(): Script[] {
    const groups: ParsedStatement[][] = [];
    let isInTransaction = false;
    for (const parsed of this.statements) {
      const { kind } = parsed.statement;
      if (isInTransaction) groups[groups.length - 1].push(parsed);
      else groups.push([parsed]);
      isInTransaction = kind === 'begin' || (isInTransaction && kind !== 'commit' && kind !== 'rollback');
    }
    return groups.map((statements) => new Script(this.sql, statements));
  }

  /** The tables and views that its last statement read, if its plan was kept. */
  namesRead(): string[] | undefined {
    const plan = this.lastPlan;
    if (!plan) return undefined;
    const { tables, views = [], missedNames = [] } = plan;
    return [...tables.map(({ schema }) => schema.name), ...views.map(({ name }) => name), ...missedNames];
  }

  bind(parameters: unknown): ParameterValue[] {
    const names = this.statements[0]?.parameterNames;
    if (names?.length) return valuesByName(names, parameters).map((value, index) => toTypedValue(value, names[index]));
    const given = parameters ?? [];
    if (!Array.isArray(given)) {
      if (this.parameterCount === 0 && classOf(given) === 'Object' && Object.keys(given).length === 0) return [];
      throw new MorselError('BINDER', 'Parameters without names must be an array, and options come after them');
    }
    if (given.length !== this.parameterCount)
      throw new MorselError(
        'BINDER',
        `The SQL takes ${this.parameterCount} parameters, but ${given.length} were given`,
      );
    const values: ParameterValue[] = [];
    for (let index = 0; index < given.length; index++) values.push(toTypedValue(given[index], index + 1));
    return values;
  }

  /** A plan of the statement that serves this request, if it has one. */
  keptPlan(statement: ParsedStatement, facts: PlanFacts): KeptPlan | undefined {
    const plans = this.plans.get(statement);
    for (let index = 0; plans && index < plans.length; index++) {
      const kept = plans[index];
      if (!kept.holdsFor(facts)) {
        plans.splice(index--, 1);
      } else if (kept.suits(facts)) {
        this.lastPlan = kept.plan;
        return kept;
      }
    }
    this.lastPlan = undefined;
    return undefined;
  }

  /** A plan that has looked into a file or at rows is for one run only. */
  keep(statement: ParsedStatement, request: PlanRequest, plan: PipelinePlan): void {
    if (!isReusable(statement) || plan.inputs.length > 0 || request.files || request.fetched) return;
    const others = this.plans.get(statement)?.slice(0, MAX_PLANS_PER_STATEMENT - 1) ?? [];
    this.plans.set(statement, [new KeptPlan(plan, request), ...others]);
    this.lastPlan = plan;
  }
}
