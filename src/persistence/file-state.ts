import type { Sequence } from '../storage/definition.js';
import type { Manifest } from '../storage/manifest.js';
import { isTemporary } from '../storage/names.js';
import { type CounterState, SequenceCounter } from '../storage/sequence-counter.js';
import type { Heap } from '../wasm/heap.js';

/**
 * All that a file holds: a version, and the counters of its sequences. The counters are in no version, since a rollback
 * leaves them as they are.
 */
export interface FileState {
  readonly manifest: Manifest;
  /** The counters, by the keys of their sequences' definitions. */
  readonly counters: ReadonlyMap<string, CounterState>;
}

const knownSequences = new WeakMap<Manifest['definitions'], [key: string, Sequence][]>();

function sequencesOf({ definitions }: Manifest): [key: string, Sequence][] {
  const sequences =
    knownSequences.get(definitions) ??
    definitions.keys().flatMap((key): [string, Sequence][] => {
      const definition = definitions.get(key);
      return definition?.kind === 'sequence' && !isTemporary(definition.name) ? [[key, definition]] : [];
    });
  knownSequences.set(definitions, sequences);
  return sequences;
}

/** The version, with the counters as they stand now. */
export function stateOf(heap: Heap, manifest: Manifest): FileState {
  const counters = new Map<string, CounterState>();
  for (const [key, { counter, name, options }] of sequencesOf(manifest)) {
    const state = counter.isUsed && new SequenceCounter(heap, counter.addressIn(heap), name).state;
    counters.set(key, state || { value: options.start, isTaken: false });
  }
  return { manifest, counters };
}

/** The keys of the sequences that have given numbers in between. */
export function movedCounters(before: FileState, after: FileState): string[] {
  const keys: string[] = [];
  for (const [key, { value, isTaken }] of after.counters) {
    const old = before.counters.get(key);
    if (old?.value !== value || old.isTaken !== isTaken) keys.push(key);
  }
  return keys;
}
