/** A function's row in docs/functions.md. */
export interface Doc {
  readonly summary: string;
  /** SQL that uses the function's first name. The tests compare its result with DuckDB's. */
  readonly example: string;
}

/** What every kind of function brings to a catalog. */
export interface Entry {
  /** The function's name and then its aliases, in lower case. */
  readonly names: readonly string[];
  /** A function that only the planner calls has none. */
  readonly doc?: Doc;
  /** While the code that binds its calls has yet to load, this gives what loads it. */
  loader?(): (() => Promise<void>) | undefined;
}

/** The browser build drops these calls, so that no page downloads the prose. */
export function doc(summary: string, example: string): Doc {
  return { summary, example };
}
