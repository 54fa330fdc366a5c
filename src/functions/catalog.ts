import { MorselError, UnknownName } from '../types/errors.js';
import { didYouMean } from '../types/nearest-match.js';
import type { AggregateFunction } from './aggregate/aggregate-function.js';
import { isMissing } from './missing.js';
import type { ScalarFunction } from './scalar/scalar-function.js';
import type { SelectStep } from './select-steps.js';
import type { TableFunction } from './table/table-function.js';
import type { WindowFunction } from './window/window-function.js';

export type FunctionEntry = ScalarFunction | AggregateFunction | WindowFunction | TableFunction | SelectStep;
type Kind = FunctionEntry['kind'];

/** Functions by kind and name. One name may be of several kinds, as `first` is an aggregate and a window function. */
export class FunctionCatalog {
  /** The version rises whenever the catalog's own entries change, which outdates the plans that were bound by them. */
  version = 0;
  private readonly byKind: Record<Kind, Map<string, FunctionEntry>> = {
    scalar: new Map(),
    aggregate: new Map(),
    window: new Map(),
    table: new Map(),
    step: new Map(),
  };

  /** A name that this catalog lacks is looked for in its parent. */
  constructor(private readonly parent?: FunctionCatalog) {}

  /** Scalar entries that share a name, such as `+` for numbers and for dates, pool their overloads. */
  add(entries: readonly FunctionEntry[]): void {
    this.version++;
    for (const entry of entries) {
      for (const name of entry.names) {
        const known = this.byKind[entry.kind].get(name);
        const isPooled = known?.kind === 'scalar' && entry.kind === 'scalar';
        this.byKind[entry.kind].set(
          name,
          isPooled ? { ...known, overloads: [...known.overloads, ...entry.overloads] } : entry,
        );
      }
    }
  }

  /** Takes the place of any entry of its kind and name. */
  replace(entry: FunctionEntry): void {
    for (const name of entry.names) this.byKind[entry.kind].delete(name);
    this.add([entry]);
  }

  /** Whether a function of any kind has the name, which is in lower case. */
  has(name: string): boolean {
    return Object.values(this.byKind).some((entries) => entries.has(name)) || this.parent?.has(name) === true;
  }

  /**
   * Looks up a name that SQL has given, in lower case. A built-in name with a space is the planner's own, and such a
   * function trusts its arguments, which may be addresses. Only that of `COLLATE` is written by the parser.
   */
  find<Wanted extends Kind>(kind: Wanted, name: string): (FunctionEntry & { kind: Wanted }) | undefined {
    const isInternal = !this.parent && name.includes(' ') && name !== 'with collation';
    if (isInternal) return undefined;
    return this.own(kind, name) ?? (this.hides(kind, name) ? undefined : this.parent?.find(kind, name));
  }

  /** Looks up a name that must exist, since the engine itself wrote it or has bound it already. */
  get<Wanted extends Kind>(kind: Wanted, name: string): FunctionEntry & { kind: Wanted } {
    const entry = this.own(kind, name) ?? this.parent?.get(kind, name);
    if (!entry) throw new MorselError('INTERNAL', `There is no ${kind} function named ${name}`);
    return entry;
  }

  /** The error for a name that none of these kinds has. `problem` is the message, unless DuckDB has the name. */
  unknown(name: string, problem: string, ...kinds: Kind[]): MorselError {
    const category = kinds.includes('table') ? 'table function' : 'function';
    // The parser makes a table function of each PRAGMA.
    const subject = name.startsWith('pragma_') ? name.replace('pragma_', 'PRAGMA ') : `the ${category} ${name}.`;
    if (isMissing(category, name)) return new MorselError('UNSUPPORTED', `Not supported: ${subject}`);
    const names = kinds.flatMap((kind) => this.namesOf(kind)).filter((known) => /^\w+$/.test(known));
    return new UnknownName(`${problem}.${didYouMean(name, names)}`);
  }

  /** Each entry under each of its names. */
  entries(): [name: string, entry: FunctionEntry][] {
    const inherited = this.parent?.entries().filter(([name, { kind }]) => !this.hides(kind, name)) ?? [];
    return [...inherited, ...Object.values(this.byKind).flatMap((entries) => [...entries])];
  }

  private own<Wanted extends Kind>(kind: Wanted, name: string): (FunctionEntry & { kind: Wanted }) | undefined {
    return this.byKind[kind].get(name) as (FunctionEntry & { kind: Wanted }) | undefined;
  }

  /** As a macro does, a scalar function hides the parent's aggregate or window function of its name too. */
  private hides(kind: Kind, name: string): boolean {
    return this.byKind[kind === 'table' ? kind : 'scalar'].has(name);
  }

  private namesOf(kind: Kind): string[] {
    return [...this.byKind[kind].keys(), ...(this.parent?.namesOf(kind) ?? [])];
  }
}

/**
 * The parent of every database's catalog, which built-ins.ts fills in each thread. A bound call is plain data that
 * names one of these entries, so the planner and the workers find its properties and its code here. The planning thread
 * also has the functions that are worked out while planning.
 */
export const BUILT_INS: FunctionCatalog = new FunctionCatalog();
