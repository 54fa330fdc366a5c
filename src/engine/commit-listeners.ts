import type { ChangeSet } from '../storage/change-set.js';
import { foldName } from '../storage/schema.js';

export type CommitListener = (changes: ChangeSet) => void;

/** Tells listeners of each commit. A commit costs nothing for the listeners of other names. */
export class CommitListeners {
  /** These listeners hear of each new user function, which can change any result without a commit. */
  readonly ofFunctions: Set<() => void> = new Set();
  private readonly namesOf = new Map<CommitListener, readonly string[]>();
  private readonly byName = new Map<string, Set<CommitListener>>();
  private readonly ofEverything = new Set<CommitListener>();

  get size(): number {
    return this.namesOf.size;
  }

  /** A listener without names hears of every commit. This replaces what it listened to before. */
  add(listener: CommitListener, names?: readonly string[]): void {
    this.delete(listener);
    const folded = names?.map(foldName) ?? [];
    this.namesOf.set(listener, folded);
    if (!names) this.ofEverything.add(listener);
    for (const name of folded)
      this.byName.set(name, (this.byName.get(name) ?? new Set<CommitListener>()).add(listener));
  }

  delete(listener: CommitListener): void {
    for (const name of this.namesOf.get(listener) ?? []) {
      const listeners = this.byName.get(name);
      listeners?.delete(listener);
      if (listeners?.size === 0) this.byName.delete(name);
    }
    this.namesOf.delete(listener);
    this.ofEverything.delete(listener);
  }

  clear(): void {
    this.ofFunctions.clear();
    for (const listener of this.namesOf.keys()) this.delete(listener);
  }

  announce(changes: ChangeSet): void {
    if (this.size === 0) return;
    const concerned = new Set(this.ofEverything);
    for (const name of changes.touched.names)
      for (const listener of this.byName.get(name) ?? []) concerned.add(listener);
    for (const listener of concerned) listener(changes);
  }
}
