import type { CharacterSet } from './character-set.js';

/** Sorts the code points into classes, within which no set tells two apart. */
export interface Alphabet {
  /** Ascending code points, which cut all of them into stretches. The first stretch lies before the first bound. */
  readonly bounds: readonly number[];
  /** The class of each stretch, numbered from 0. */
  readonly classes: readonly number[];
  readonly classCount: number;
}

export function alphabetOf(sets: readonly CharacterSet[]): Alphabet {
  const bounds = [...new Set(sets.flat())].sort((a, b) => a - b);
  const stretchFrom = new Map(bounds.map((bound, index) => [bound, index + 1]));
  const labels = new Array<number>(bounds.length + 1).fill(0);
  let labelCount = 1;
  for (const set of sets) {
    // The members of each class so far move to a new one.
    const moved = new Map<number, number>();
    for (let index = 0; index < set.length; index += 2) {
      for (let stretch = stretchFrom.get(set[index]) ?? 0; bounds[stretch - 1] < set[index + 1]; stretch++) {
        const label = moved.get(labels[stretch]) ?? labelCount++;
        moved.set(labels[stretch], label);
        labels[stretch] = label;
      }
    }
  }
  const numbers = new Map([...new Set(labels)].map((label, index) => [label, index]));
  return { bounds, classes: labels.map((label) => numbers.get(label) ?? 0), classCount: numbers.size };
}
