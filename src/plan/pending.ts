import type { PipelinePlan } from './plan.js';

/**
 * Planning never waits. It throws this where it needs its rare part, which loads on first use, or the rows of a query.
 * It also does on meeting the `rowid` of a table that it has bound without.
 * The statement is planned again from the start once those are there.
 */
export class Pending {
  constructor(readonly need: 'rare part' | PipelinePlan | { readonly rowidsOf: number }) {}
}
