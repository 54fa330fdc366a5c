import type { Name } from '../../sql/ast.js';
import { foldName } from '../../storage/schema.js';
import type { MorselError } from '../../types/errors.js';
import { didYouMean } from '../../types/nearest-match.js';
import type { ColumnId, LogicalNode } from '../logical.js';
import type { PlanContext } from '../plan-context.js';

export interface NamedColumn {
  readonly name: string;
  readonly id: ColumnId;
  readonly table?: string;
  /** The second of a `USING` pair: only its table's name reaches it. */
  readonly isHidden?: boolean;
}

/** Rows, and the names of their columns. */
export interface Relation {
  readonly node: LogicalNode;
  readonly columns: readonly NamedColumn[];
}

export function sameName(left: string | undefined, right: string): boolean {
  return left?.length === right.length && (left === right || foldName(left) === foldName(right));
}

/** The columns that an expression can name: those of its `FROM` clause, and then those of the queries around it. */
export class Scope {
  constructor(
    private readonly context: PlanContext,
    readonly columns: readonly NamedColumn[],
    readonly outer?: Scope,
  ) {}

  /** Looks in this scope alone. */
  findOwn(table: Name | undefined, name: Name): NamedColumn | undefined {
    const matches = this.columns.filter(
      (column) => sameName(column.name, name.text) && (table ? sameName(column.table, table.text) : !column.isHidden),
    );
    if (matches.length <= 1) return matches[0];
    const choices = matches.map((column) => `"${qualified(column)}"`).join(' or ');
    throw this.context.error('BINDER', `Column "${name.text}" is ambiguous: it could be ${choices}`, name.at);
  }

  find(table: Name | undefined, name: Name): NamedColumn | undefined {
    return this.findOwn(table, name) ?? this.outer?.find(table, name);
  }

  /** For `*` and `table.*`. */
  expand(table: Name | undefined): NamedColumn[] {
    const columns = this.columns.filter((column) => (table ? sameName(column.table, table.text) : !column.isHidden));
    if (table && columns.length === 0) throw this.unknownTable(table);
    return columns;
  }

  unknownColumn(table: Name | undefined, name: Name, otherNames: readonly string[] = []): MorselError {
    const candidates = this.visible().filter((column) => !table || sameName(column.table, table.text));
    if (table && candidates.length === 0) return this.unknownTable(table);
    const hint = didYouMean(name.text, [...candidates.map((column) => column.name), ...(table ? [] : otherNames)]);
    return this.context.error(
      'BINDER',
      `Unknown column "${qualified({ table: table?.text, name: name.text })}".${hint}`,
      name.at,
    );
  }

  private unknownTable({ text, at }: Name): MorselError {
    const tables = this.visible().flatMap(({ table }) => table ?? []);
    return this.context.error('BINDER', `Unknown table "${text}".${didYouMean(text, tables)}`, at);
  }

  private visible(): readonly NamedColumn[] {
    return [...this.columns, ...(this.outer?.visible() ?? [])];
  }
}

function qualified({ table, name }: Pick<NamedColumn, 'table' | 'name'>): string {
  return table === undefined ? name : `${table}.${name}`;
}
