import { classOf } from '../io/js-values.js';
import { type ParameterValue, toTypedValue } from '../io/parameters.js';
import type { Settings } from '../pipeline/settings.js';
import type { PipelinePlan } from '../plan/plan.js';
import type { PlanRequest } from '../plan/plan-request.js';
import { isOfLikeSize, stillHolds } from '../plan/size-guard.js';
import type { ParsedStatement } from '../sql/ast.js';
import { parseScript } from '../sql/parser.js';
import type { Manifest } from '../storage/manifest.js';
import type { TableSchema } from '../storage/schema.js';
import { MorselError } from '../types/errors.js';
import { type SqlType, sameType } from '../types/sql-type.js';
import { valuesByName } from './named-parameters.js';

interface KeptPlan {
  readonly plan: PipelinePlan;
  readonly settings: Settings;
  readonly definitions: Manifest['definitions'];
  readonly referringTables: Manifest['referringTables'];
  readonly parameterTypes: readonly SqlType[];
}

function isLike(planned: { schema: TableSchema; rowCount: number }, { manifest }: PlanRequest): boolean {
  const table = manifest.tableWithId(planned.schema.id);
  return table?.schema === planned.schema && isOfLikeSize(table.rowCount, planned.rowCount);
}

/** A file may have changed by the next run, and a `CREATE` must look at the catalog again. */
export function isReusable({ statement: { kind }, files }: ParsedStatement): boolean {
  return files.length === 0 && ['query', 'insert', 'update', 'delete', 'merge'].includes(kind);
}

/** Parsed SQL, with the plans that its statements last ran by. */
export class Script {
  readonly statements: readonly ParsedStatement[];
  readonly parameterCount: number;
  private readonly plans = new Map<ParsedStatement, KeptPlan>();

  constructor(
    readonly sql: string,
    statements?: readonly ParsedStatement[],
  ) {
    if (typeof sql !== 'string') throw new MorselError('SYNTAX', `SQL must be a string, not ${typeof sql}`);
    this.statements = statements ?? parseScript(sql);
    this.parameterCount = this.statements.reduce((most, { parameterCount }) => Math.max(most, parameterCount), 0);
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

  /** The tables and views that its first statement read, if its plan was kept. */
  namesRead(): string[] | undefined {
    const plan = this.plans.get(this.statements[0])?.plan;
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
    if (given.length === this.parameterCount) return [...given].map((value, index) => toTypedValue(value, index + 1));
    throw new MorselError('BINDER', `The SQL takes ${this.parameterCount} parameters, but ${given.length} were given`);
  }

  /** The statement's plan, unless something that it depends on has changed. */
  keptPlan(statement: ParsedStatement, request: PlanRequest): PipelinePlan | undefined {
    const kept = this.plans.get(statement);
    if (!kept) return undefined;
    const hasSameTypes = kept.parameterTypes.every((type, index) => sameType(type, request.parameterTypes[index]));
    const { tables, views = [], missedNames = [], sizeGuards = [] } = kept.plan;
    const hasSameNames =
      kept.referringTables === request.manifest.referringTables &&
      kept.definitions === request.manifest.definitions &&
      tables.every((table) => isLike(table, request)) &&
      views.every((view) => request.manifest.findView(view.name) === view) &&
      !missedNames.some((name) => request.manifest.hasName(name));
    const isValid = kept.settings === request.settings && hasSameTypes && hasSameNames;
    if (isValid && sizeGuards.every((guard) => stillHolds(guard, request))) return kept.plan;
    // Should planning fail now, the old plan must not say what the statement reads.
    this.plans.delete(statement);
    return undefined;
  }

  keep(statement: ParsedStatement, { settings, parameterTypes, manifest }: PlanRequest, plan: PipelinePlan): void {
    if (isReusable(statement) && plan.inputs.length === 0)
      this.plans.set(statement, {
        plan,
        settings,
        parameterTypes,
        definitions: manifest.definitions,
        referringTables: manifest.referringTables,
      });
  }
}
