import { OPTIONAL_PASSES } from '../../../src/plan/passes/passes.js';

const CHOICES = {
  chunk_rows: [1, 2, 3, 7, 64, 2048, 2048],
  morsel_rows: [1, 3, 16, 65536],
  join_batch_rows: [1, 2, 3, 1024, 1024],
  join_method: ["'auto'", "'index'", "'hash'", "'merge'"],
  morsel_queue: ["'auto'", "'shared'", "'individual'"],
  shared_scan: ["'auto'", "'on'", "'off'"],
  ...Object.fromEntries(OPTIONAL_PASSES.map((name) => [name, [...Array(11).fill(true), false]])),
  runtime_filters: [true, false],
  pushdown: [true, true, false],
};

/** The settings of one database, which are drawn anew for each query. */
export class RandomSettings {
  private readonly values = new Map(OPTIONAL_PASSES.map((name) => [name, true]));
  private readonly choices;

  /** `narrowed` has other choices for some settings. */
  constructor(
    private readonly random,
    narrowed = {},
  ) {
    this.choices = Object.entries({ ...CHOICES, ...narrowed });
  }

  /** Gives the statements for those that change. */
  draw() {
    const drawn = this.choices.map(([name, values]) => [name, this.random.pick(values)]);
    const changed = drawn.filter(([name, value]) => this.values.get(name) !== value);
    for (const [name, value] of changed) this.values.set(name, value);
    return statementsFor(changed);
  }

  /** The statements that would give them to a new database. */
  toString() {
    return statementsFor([...this.values].filter(([, value]) => value !== true));
  }
}

function statementsFor(settings) {
  return settings.map(([name, value]) => `SET ${name} = ${value}`).join('; ');
}
