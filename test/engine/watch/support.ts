import { expect, onTestFinished } from 'vitest';
import { WatchState } from '../../../src/engine/watch/watch-state.js';
import { turns } from '../../pipeline/support.js';
import { arrays, engineOf } from '../../support/database.js';

export const AS_ARRAYS = { as: 'rows', rowMode: 'array' };

/** Resolves once the watches have nothing left to do. */
export async function settled(db) {
  for (let quietTurns = 0; quietTurns < 3; await turns(1))
    quietTurns = engineOf(db).calls.size > 0 ? 0 : quietTurns + 1;
}

/** A watch whose first result has come. `seen` has its results, and the codes of its errors. */
export async function watched(db, sql, options = {}) {
  const seen = [];
  const onError = (error) => seen.push(error.code === 'INTERNAL' ? error.cause : (error.code ?? error));
  let stop = () => {};
  await new Promise((resolve) => {
    stop = db.watch(sql, (rows) => resolve(seen.push(rows)), {
      ...AS_ARRAYS,
      onError: (error) => resolve(onError(error)),
      ...options,
    });
  });
  /** Commits, and gives the last result after that. */
  const after = async (script) => {
    await db.exec(script);
    await settled(db);
    return seen.at(-1);
  };
  /** Likewise, and it must be what the query gives. */
  const check = async (script) => expect(await after(script), script).toEqual(await arrays(db, sql, options.params));
  return { seen, stop, after, check };
}

/** Counts how often states are built and changed, and collects their errors, which a watch would get over in silence. */
export function spyOnStates() {
  const work = { load: 0, apply: 0, errors: [] };
  for (const name of ['load', 'apply', 'read']) {
    const original = WatchState.prototype[name];
    WatchState.prototype[name] = async function (...args) {
      if (name in work) work[name]++;
      try {
        return await original.apply(this, args);
      } catch (error) {
        work.errors.push(error);
        throw error;
      }
    };
    onTestFinished(() => {
      WatchState.prototype[name] = original;
    });
  }
  return work;
}
