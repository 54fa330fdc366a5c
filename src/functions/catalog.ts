import { MorselError } from '../types/errors.js';
import { didYouMean } from '../types/nearest-match.js';
import type { AggregateFunction } from './aggregate/aggregate-function.js';
import type { ScalarFunction } from './scalar/scalar-function.js';
import type { TableFunction } from './table/table-function.js';
import type { WindowFunction } from './window/window-function.js';

export type FunctionEntry = ScalarFunction | AggregateFunction | WindowFunction | TableFunction;
type Kind = FunctionEntry['kind'];

/** Functions by kind and name. One name may be of several kinds, as `first` is an aggregate and a window function. */
export class FunctionCatalog {
  private readonly byKind: Record<Kind, Map<string, FunctionEntry>> = {
    scalar: new Map(),
    aggregate: new Map(),
    window: new Map(),
    table: new Map(),
  };

  /** Scalar entries that share a name, such as `+` for numbers and for dates, pool their overloads. */
  constructor(entries: readonly FunctionEntry[]) {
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

  /** `name` is in lower case. */
  find<Wanted extends Kind>(kind: Wanted, name: string): (FunctionEntry & { kind: Wanted }) | undefined {
    return this.byKind[kind].get(name) as (FunctionEntry & { kind: Wanted }) | undefined;
  }

  /** Looks up a name that must exist, since the engine itself wrote it or has bound it already. */
  get<Wanted extends Kind>(kind: Wanted, name: string): FunctionEntry & { kind: Wanted } {
    const entry = this.find(kind, name);
    if (!entry) throw new MorselError('INTERNAL', `There is no ${kind} function named ${name}`);
    return entry;
  }

  /** The end of a message about a name that none of these kinds has. */
  suggest(name: string, ...kinds: Kind[]): string {
    const names = kinds.flatMap((kind) => [...this.byKind[kind].keys()]);
    return didYouMean(
      name,
      names.filter((known) => /^\w+$/.test(known)),
    );
  }
}
