/** A step yields this while it waits, as for a file. Whatever ends the wait wakes the query, and only a driver may run such steps. */
export const BLOCKED = 'blocked';

/** Long work, cut at each `yield` into steps of a few milliseconds at most. */
export type Steps<Result = void> = Generator<typeof BLOCKED | undefined, Result, void>;
