/** Edits that turn one text into the other, where swapping two neighbours is one edit. */
export function editDistance(from: string, to: string): number {
  let beforePrevious: number[] = [];
  let previous = Array.from({ length: to.length + 1 }, (_, length) => length);
  for (let i = 1; i <= from.length; i++) {
    const row = [i];
    for (let j = 1; j <= to.length; j++) {
      row[j] = Math.min(previous[j] + 1, row[j - 1] + 1, previous[j - 1] + (from[i - 1] === to[j - 1] ? 0 : 1));
      const swapped = i > 1 && j > 1 && from[i - 1] === to[j - 2] && from[i - 2] === to[j - 1];
      if (swapped) row[j] = Math.min(row[j], beforePrevious[j - 2] + 1);
    }
    beforePrevious = previous;
    previous = row;
  }
  return previous[to.length];
}

/** A slip changes at most a third of a name. A name that was cut short or drawn out is near too. */
function isNear(name: string, candidate: string, distance: number): boolean {
  const [shorter, longer] = name.length < candidate.length ? [name, candidate] : [candidate, name];
  return distance <= Math.max(longer.length / 3, 1) || (shorter.length > 2 && longer.includes(shorter));
}

/**
 * The end of a message about an unknown name: ` Did you mean "x"?`, or nothing when no candidate is near. With
 * `howeverFar` it names the nearest of all.
 */
export function didYouMean(name: string, candidates: Iterable<string>, howeverFar: boolean = false): string {
  let nearest: string | undefined;
  let nearestDistance = Infinity;
  for (const candidate of candidates) {
    const [written, known] = [name.toLowerCase(), candidate.toLowerCase()];
    const distance = editDistance(written, known);
    if (distance < nearestDistance && (howeverFar || isNear(written, known, distance)))
      [nearest, nearestDistance] = [candidate, distance];
  }
  return nearest === undefined ? '' : ` Did you mean "${nearest}"?`;
}
