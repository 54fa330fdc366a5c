import { SnapshotSession } from '../engine/session.js';
import { MorselError } from '../types/errors.js';
import { checkOptions } from './check-options.js';
import { WATCH_ROWS_RULES, WATCH_RULES } from './option-rules.js';
import type { WatchOptions, WatchRowsOptions } from './options.js';
import type { Runner } from './runner.js';
import type { Watch } from './watch.js';

/** Watches load on first use, so this holds the version of the call until then. Returns the function that stops it. */
export function startWatch(
  runner: Runner,
  sql: string,
  onResult: (result: never) => unknown,
  given?: WatchOptions | WatchRowsOptions,
): () => void {
  if (typeof onResult !== 'function')
    throw new MorselError('BINDER', 'db.watch needs a function after the SQL. Parameters go in the option params');
  checkOptions('watch', given, given?.as === 'rows' ? WATCH_ROWS_RULES : WATCH_RULES);
  const { signal, onError = console.error, params } = given ?? {};
  const options = { ...given, params: Array.isArray(params) ? [...params] : params };
  const { session, guest } = runner.connect();
  const first = new SnapshotSession(session);
  let watch: Watch | undefined;
  let isStopped = false;
  const stop = (): void => {
    signal?.removeEventListener('abort', stop);
    guest?.onClose.delete(stop);
    isStopped = true;
    watch?.stop();
    first.end();
  };
  signal?.addEventListener('abort', stop);
  guest?.onClose.add(stop);
  if (signal?.aborted) stop();
  import('./watch.js')
    .then(({ Watch }) => {
      if (isStopped) return;
      watch = new Watch(runner, sql, onResult, options, first);
      watch.start();
    })
    .catch((error) => {
      if (!isStopped && error.code !== 'CLOSED') onError(error);
      stop();
    });
  return stop;
}
