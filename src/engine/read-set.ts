import type { Touched } from '../storage/change-set.js';
import { partsOf } from '../storage/names.js';
import { foldName } from '../storage/schema.js';

/** Picks out the tables and views whose changes do not matter. Without a name, it is asked about the schema itself. */
export type Ignored = (schema: string, name?: string) => boolean;

/** The tables and views that some queries have read. It tells whether a commit may have changed their results. */
export class ReadSet {
  private readonly read = new Set<string>();
  private readsAnything = false;

  constructor(private readonly isIgnored: Ignored) {}

  /** The names that were read, or nothing if any commit may change the result. */
  get names(): string[] | undefined {
    return this.readsAnything ? undefined : [...this.read];
  }

  /**
   * Adds the names that a query has read. If they are unknown, as when a table is not there yet, any change may matter.
   */
  add(names: readonly string[] | undefined): void {
    this.readsAnything ||= !names;
    for (const name of names ?? []) if (this.matters(name)) this.read.add(foldName(name));
  }

  isAffectedBy({ names, schemas }: Touched): boolean {
    if (!this.readsAnything) return [...names].some((name) => this.read.has(name));
    return [...names].some((name) => this.matters(name)) || [...schemas].some((schema) => !this.isIgnored(schema));
  }

  private matters(fullName: string): boolean {
    const { schema, name } = partsOf(fullName);
    return !this.isIgnored(schema, name);
  }
}
