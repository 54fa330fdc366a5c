// Notes which passes changed a plan and which operators ran, on this thread.

import { PARQUET_FACTORIES } from '../../../src/operators/parquet/parquet-scan.js';
import { RARE_FACTORIES } from '../../../src/operators/rare-operators.js';
import { FACTORIES } from '../../../src/operators/registry.js';
import { PASSES } from '../../../src/plan/passes/passes.js';

/** `flatten` ends a view that another connection reads, and the others serve writes. */
const OTHERS = ['flatten', 'compactionInstall', 'compactionMerge', 'deduplicate', 'indexBuild', 'reshape', 'write'];
const OPERATORS = Object.entries({ ...FACTORIES, ...RARE_FACTORIES, ...PARQUET_FACTORIES }).filter(
  ([kind]) => !OTHERS.includes(kind),
);

/** One operator does all the joins, so each of its ways counts by itself. */
const JOINS = {
  ...Object.fromEntries(
    ['index', 'merge', 'hash'].map((method) => [`by ${method}`, ({ inner }) => inner.method === method]),
  ),
  ...Object.fromEntries(
    ['inner', 'left', 'single', 'first', 'semi', 'anti', 'mark', 'none'].map((name) => [
      name,
      ({ outcome }) => outcome === name,
    ]),
  ),
  ...Object.fromEntries(
    ['matched', 'unmatched', 'marked'].map((rows) => [
      `with ${rows} inner rows`,
      ({ inner }) => inner.table.afterwards === rows,
    ]),
  ),
  'on an OR': ({ inner }) => inner.alternatives,
  'on a range': ({ inner }) => inner.bounds?.length === 1,
  'on two ranges': ({ inner }) => inner.bounds?.length === 2,
  'that heeds NULLs': ({ inner }) => inner.isNullAware,
};

/** Some passes mark every node, and a mark that says no changes nothing. */
const isUnset = (value) => value === undefined || value === false || value?.length === 0;
const isPlainData = (value) => Array.isArray(value) || value?.constructor === Object;

function isSamePlan(before, after) {
  if (Object.is(before, after) || (isUnset(before) && isUnset(after))) return true;
  if (!isPlainData(before) || !isPlainData(after)) return false;
  return Object.keys({ ...before, ...after }).every((key) => isSamePlan(before[key], after[key]));
}

export class Reach {
  /** For each pass and operator, the queries that it had a part in. */
  readonly counts = new Map(
    [
      ...PASSES.map(({ name }) => `pass ${name}`),
      ...OPERATORS.map(([kind]) => `operator ${kind}`),
      ...Object.keys(JOINS).map((way) => `join ${way}`),
    ].map((name) => [name, 0]),
  );
  private readonly met = new Set();

  /** Gives the function that ends the watching. */
  watch() {
    const originals = [];
    const wrap = (owner, method, note) => {
      const original = owner[method];
      originals.push(() => Object.assign(owner, { [method]: original }));
      owner[method] = (...args) => {
        const result = original.apply(owner, args);
        note(result, ...args);
        return result;
      };
    };
    for (const pass of PASSES)
      wrap(pass, 'run', (after, _, before) => isSamePlan(before, after) || this.met.add(`pass ${pass.name}`));
    for (const [, factory] of OPERATORS) wrap(factory, 'create', (_, spec) => this.meetOperator(spec));
    return () => {
      for (const restore of originals) restore();
    };
  }

  /** Forgets what has been met since the last query. */
  beginQuery() {
    this.met.clear();
  }

  /** Only a query whose answer was compared counts. */
  countQuery() {
    for (const name of this.met) this.counts.set(name, this.counts.get(name) + 1);
  }

  private meetOperator(spec) {
    this.met.add(`operator ${spec.kind}`);
    if (spec.kind !== 'join') return;
    for (const [way, holds] of Object.entries(JOINS)) if (holds(spec)) this.met.add(`join ${way}`);
  }
}
