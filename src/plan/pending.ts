import type { FileReference } from '../sql/ast.js';
import type { PipelinePlan } from './plan.js';

/**
 * Planning never waits. It throws this where it needs its rare part, which loads on first use, the rows of a query, or a
 * file that the statement's own text does not name.
 * The statement is planned again from the start once those are there.
 */
export class Pending {
  constructor(readonly need: 'rare part' | PipelinePlan | FileReference) {}
}
