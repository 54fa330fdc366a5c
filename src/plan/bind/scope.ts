import type { Expr } from '../../expr/expr.js';
import type { AggregateCall } from '../../functions/aggregate/aggregate-call.js';
import type { Name } from '../../sql/ast.js';
import { fullName, MAIN_SCHEMA, reachesTemporary, TEMP_SCHEMA } from '../../storage/names.js';
import { foldName } from '../../storage/schema.js';
import type { MorselError } from '../../types/errors.js';
import { didYouMean } from '../../types/nearest-match.js';
import type { ColumnId, LogicalNode } from '../logical.js';
import type { PlanContext } from '../plan-context.js';

export interface NamedColumn {
  readonly name: string;
  /** The one column of a table function answers to both the function's name and its alias. */
  readonly otherName?: string;
  readonly id: ColumnId;
  readonly table?: string;
  /** The schema of a table or a view that has no alias. */
  readonly schema?: string;
  /** Tells apart two tables of one name. */
  readonly source?: LogicalNode;
  /** The second of a `USING` pair: only its table's name reaches it. */
  readonly isHidden?: boolean;
}

/** Rows, and the names of their columns. */
export interface Relation {
  readonly node: LogicalNode;
  readonly columns: readonly NamedColumn[];
}

export const ONE_EMPTY_ROW: Relation = { node: { kind: 'values', rows: [[]], ids: [] }, columns: [] };

/** Where the aggregates of a query are collected. */
export interface Aggregates {
  add(call: AggregateCall): Expr;
}

/** Making a map of a scope's names costs about as much as searching it this often. */
const MAX_SEARCHES = 32;

/** The one bit that differs between an ASCII letter's two cases. */
const CASE_BIT = 0x20;

export function sameName(left: string | undefined, right: string): boolean {
  if (left?.length !== right.length) return false;
  // Every name in a wide join meets hundreds of others, so most must be told apart without being folded.
  for (let index = 0; index < right.length; index++)
    if ((left.charCodeAt(index) | CASE_BIT) !== (right.charCodeAt(index) | CASE_BIT)) return false;
  return left === right || foldName(left) === foldName(right);
}

/** Where a name is looked for when a `FROM` clause does not have it. */
export interface OuterScope {
  find(table: Name | undefined, name: Name): NamedColumn | undefined;
  /** What a name stands for that is an alias of a query around this one, unless a column nearer in has it. */
  findAlias?(name: Name): Expr | undefined;
  /** The columns that a hint in an error may suggest. */
  visible(): readonly NamedColumn[];
  /** The aggregates of the innermost query that has one of these columns, if its clause allows aggregates. */
  aggregatesOver?(ids: readonly ColumnId[]): Aggregates | undefined;
}

/** Names that SQL lets a subquery use, and the planner does not. They are refused, lest they resolve further out. */
export function refusing(
  context: PlanContext,
  names: readonly Omit<NamedColumn, 'id'>[],
  what: string,
  outer: OuterScope | undefined,
): OuterScope {
  return {
    visible: () => outer?.visible() ?? [],
    aggregatesOver: (ids) => outer?.aggregatesOver?.(ids),
    findAlias: (name) =>
      names.some((column) => answersTo(column, undefined, name)) ? undefined : outer?.findAlias?.(name),
    find(table: Name | undefined, name: Name): NamedColumn | undefined {
      if (!names.some((column) => answersTo(column, table, name))) return outer?.find(table, name);
      throw context.error('UNSUPPORTED', `A subquery cannot use "${name.text}", which is ${what}`, name.at);
    },
  };
}

export function isUnder(column: Omit<NamedColumn, 'id'>, table: Name | undefined): boolean {
  if (!table) return !column.isHidden;
  if (!sameName(column.table, table.text)) return false;
  return (
    !table.schema || sameName(column.schema, table.schema) || (column.schema === TEMP_SCHEMA && reachesTemporary(table))
  );
}

function answersTo(column: Omit<NamedColumn, 'id'>, table: Name | undefined, name: Name): boolean {
  return (sameName(column.name, name.text) || sameName(column.otherName, name.text)) && isUnder(column, table);
}

/** As in DuckDB, a repeated name gets a suffix. */
export function uniqueNames(names: readonly string[]): string[] {
  const taken = new Set<string>();
  return names.map((name) => {
    let unique = name;
    for (let suffix = 1; taken.has(foldName(unique)); suffix++) unique = `${name}_${suffix}`;
    taken.add(foldName(unique));
    return unique;
  });
}

/**
 * The columns that an expression can name: first the columns of its `FROM` clause, and then the columns of the queries
 * around it.
 */
export class Scope implements OuterScope {
  private searchCount = 0;
  private byName?: Map<string, NamedColumn[]>;

  constructor(
    private readonly context: PlanContext,
    readonly columns: readonly NamedColumn[],
    readonly outer?: OuterScope,
    private readonly aggregates?: Aggregates,
  ) {}

  /** Looks in this scope alone. */
  findOwn(table: Name | undefined, name: Name): NamedColumn | undefined {
    const matches = this.candidatesFor(name).filter((column) => answersTo(column, table, name));
    if (matches.length <= 1) return matches[0];
    const [sole, other] = matches.filter((column) => sameName(column.name, name.text));
    if (sole && !other) return sole;
    throw this.repeatedTable(matches, (table ?? name).at) ?? this.ambiguousColumn(matches, name);
  }

  find(table: Name | undefined, name: Name): NamedColumn | undefined {
    return this.findOwn(table, name) ?? this.outer?.find(table, name);
  }

  findAlias(name: Name): Expr | undefined {
    return this.outer?.findAlias && !this.findOwn(undefined, name) ? this.outer.findAlias(name) : undefined;
  }

  isOuter(id: ColumnId): boolean {
    return this.outer?.visible().some((column) => column.id === id) ?? false;
  }

  aggregatesOver(ids: readonly ColumnId[]): Aggregates | undefined {
    return this.columns.some(({ id }) => ids.includes(id)) ? this.aggregates : this.outer?.aggregatesOver?.(ids);
  }

  /** The columns of the table of this name, here or else in a query around this one. */
  columnsUnder(table: Name): NamedColumn[] {
    const all = this.visible().filter((column) => isUnder(column, table));
    return all.filter(({ source }) => source === all[0].source);
  }

  /** Gives the columns that `*` or `table.*` stands for. */
  expand(table: Name | undefined, at: number): NamedColumn[] {
    const columns = this.columns.filter((column) => isUnder(column, table));
    if (table && columns.length === 0) throw this.unknownTable(table);
    if (table && columns.some(({ source }) => source !== columns[0].source)) throw this.ambiguousTable(table);
    const error = this.repeatedTable(columns, at);
    if (error) throw error;
    return columns;
  }

  unknownColumn(table: Name | undefined, name: Name, otherNames: readonly string[] = []): MorselError {
    const candidates = this.visible().filter((column) => !table || isUnder(column, table));
    if (table && candidates.length === 0) return this.unknownTable(table);
    const hint = didYouMean(name.text, [...candidates.map((column) => column.name), ...(table ? [] : otherNames)]);
    return this.context.unknownName(
      `Unknown column "${qualified({ table: table?.text, name: name.text })}".${hint}`,
      name.at,
    );
  }

  private candidatesFor({ text }: Name): readonly NamedColumn[] {
    if (++this.searchCount <= MAX_SEARCHES) return this.columns;
    if (!this.byName) {
      this.byName = new Map();
      for (const column of this.columns) {
        for (const name of new Set([column.name, column.otherName ?? column.name].map(foldName))) {
          const namesakes = this.byName.get(name) ?? [];
          namesakes.push(column);
          this.byName.set(name, namesakes);
        }
      }
    }
    return this.byName.get(foldName(text)) ?? [];
  }

  private ambiguousTable({ text, at }: Name): MorselError {
    return this.context.error('BINDER', `Two tables are named "${text}": give one of them another alias`, at);
  }

  private ambiguousColumn(matches: readonly NamedColumn[], { text, at }: Name): MorselError {
    const choices = matches.map((column) => `"${qualified(column)}"`).join(' or ');
    return this.context.error('BINDER', `Column "${text}" is ambiguous: it could be ${choices}`, at);
  }

  /** As in DuckDB, two tables may share a name until a column that is used could come from either. */
  private repeatedTable(columns: readonly NamedColumn[], at: number): MorselError | undefined {
    const seen = new Set<string>();
    for (const { schema, table, name } of columns) {
      if (table === undefined) continue;
      const key = foldName(JSON.stringify([schema ?? MAIN_SCHEMA, table, name]));
      if (seen.has(key)) return this.ambiguousTable({ text: table, at });
      seen.add(key);
    }
    return undefined;
  }

  private unknownTable({ text: own, schema, at }: Name): MorselError {
    const text = schema ? `${schema}.${own}` : own;
    const tables = this.visible().flatMap(({ table }) => table ?? []);
    return this.context.unknownName(`Unknown table "${text}".${didYouMean(text, tables, true)}`, at);
  }

  visible(): readonly NamedColumn[] {
    return [...this.columns, ...(this.outer?.visible() ?? [])];
  }
}

function qualified({ schema = MAIN_SCHEMA, table, name }: Omit<NamedColumn, 'id'>): string {
  return table === undefined ? name : `${fullName(table, schema)}.${name}`;
}
