import type { CharacterSet } from './character-set.js';

/** Sorts the code points into classes, within which no set tells two apart. */
export interface Alphabet {
  /** Ascending code points, which cut all of them into intervals. The first interval lies before the first bound. */
  readonly bounds: readonly number[];
  /** The class of each interval, numbered from 0. */
  readonly classes: readonly number[];
  readonly classCount: number;
}

export function alphabetOf(sets: readonly CharacterSet[]): Alphabet {
  const distinct = new Set<number>();
  for (const set of sets) for (const bound of set) distinct.add(bound);
  const bounds = [...distinct].sort((a, b) => a - b);
  const labels = new Array<number>(bounds.length + 1).fill(0);
  /** For each label, the one that its members last moved to. */
  const moves = [0];
  for (const set of sets) {
    const firstNew = moves.length;
    let interval = 0;
    for (let index = 0; index < set.length; index += 2) {
      interval = bounds.indexOf(set[index], interval);
      for (; bounds[interval] < set[index + 1]; interval++) {
        const label = labels[interval + 1];
        if (moves[label] < firstNew) moves[label] = moves.push(0) - 1;
        labels[interval + 1] = moves[label];
      }
    }
  }
  const numbers = moves.fill(-1);
  let classCount = 0;
  for (const label of labels) if (numbers[label] < 0) numbers[label] = classCount++;
  return { bounds, classes: labels.map((label) => numbers[label]), classCount };
}
