import type { MacroOverload, SequenceOptions } from '../sql/ast.js';
import type { SqlType } from '../types/sql-type.js';
import type { CounterBlock } from './counter-block.js';
import type { Rights } from './rights.js';

/** An expression or a query with parameters. Its own names are looked up at each use. */
export interface Macro {
  readonly kind: 'macro' | 'table macro';
  /** The full name. */
  readonly name: string;
  readonly overloads: readonly MacroOverload[];
  /** The SQL that followed its name, as it was written. */
  readonly text: string;
  readonly madeBy?: Rights;
}

/** Another name for a type. Whatever is declared with it has the type itself, and so outlives the name. */
export interface NamedType {
  readonly kind: 'type';
  /** The full name. */
  readonly name: string;
  readonly type: SqlType;
  /** The full names of the types that it was made from, which as in DuckDB cannot go before it does. */
  readonly uses: readonly string[];
}

export interface Sequence {
  readonly kind: 'sequence';
  /** The full name. */
  readonly name: string;
  readonly options: SequenceOptions;
  readonly counter: CounterBlock;
  /** The id of the table with which it is dropped. */
  readonly owner?: number;
}

/** What a schema holds beside tables and views. Each kind has names of its own. */
export type Definition = (NamedType | Macro | Sequence) & { readonly comment?: string };

/** A manifest's key. It reads as a full name, so a change set tells of it as it does of a table. */
export function definitionKey(kind: Definition['kind'], fullName: string): string {
  return `${fullName} (${kind})`;
}

export function nameInKey(key: string): string {
  return key.slice(0, key.lastIndexOf(' ('));
}
