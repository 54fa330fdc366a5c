/** A step yields this while it waits, as for a file. Whatever ends the wait wakes the query, and only a driver may run such steps. */
export const BLOCKED = 'blocked';

/** Long work, cut at each `yield` into steps of a few milliseconds at most. */
export type Steps<Result = void> = Generator<typeof BLOCKED | undefined, Result, void>;

/** Is blocked until the work has settled, and then ends as that did. `wakeAfter` must see that the steps go on. */
export function* awaited<Result>(work: Promise<Result>, wakeAfter: (settled: Promise<void>) => void): Steps<Result> {
  let outcome: PromiseSettledResult<Result> | undefined;
  wakeAfter(
    Promise.allSettled([work]).then(([settled]) => {
      outcome = settled;
    }),
  );
  while (!outcome) yield BLOCKED;
  if (outcome.status === 'rejected') throw outcome.reason;
  return outcome.value;
}
