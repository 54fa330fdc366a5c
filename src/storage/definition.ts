import type { MacroOverload } from '../sql/ast.js';

/** An expression or a query with parameters. Its own names are looked up at each use. */
export interface Macro {
  readonly kind: 'macro' | 'table macro';
  /** The full name. */
  readonly name: string;
  readonly overloads: readonly MacroOverload[];
  /** The SQL that followed its name, as it was written. */
  readonly text: string;
}

/** What a schema holds beside tables and views. Each kind has names of its own. */
export type Definition = Macro;

/** A manifest's key. It reads as a full name, so a change set tells of it as it does of a table. */
export function definitionKey(kind: Definition['kind'], fullName: string): string {
  return `${fullName} (${kind})`;
}
