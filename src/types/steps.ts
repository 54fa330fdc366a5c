/** Long work, cut at each `yield` into steps of a few milliseconds at most. */
export type Steps<Result = void> = Generator<void, Result>;
