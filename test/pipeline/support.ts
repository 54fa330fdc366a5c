import { onTestFinished } from 'vitest';
import { openDatabase } from '../../src/api/open.js';
import { factoryOf, loadOperators } from '../../src/operators/registry.js';
import { serveDrivers } from '../../src/pipeline/worker-service.js';
import { nodePlatform, yieldToHost } from '../../src/platform/node.js';
import { engineOf } from '../support/database.js';

const platform = nodePlatform(new URL('../../dist/', import.meta.url));

export function sequence(count, first = 0) {
  return Array.from({ length: count }, (_, index) => first + index);
}

export async function turns(count) {
  for (let turn = 0; turn < count; turn++) await new Promise(setImmediate);
}

/** A worker's service on this thread, behind the same messages, so that a test can watch its operators. */
function startLocalWorker(workerFactoryOf) {
  const listeners = {};
  const portOf = (own, other) => ({
    send: (message) =>
      void setImmediate(listeners[other], message.kind === 'start' ? message : structuredClone(message)),
    onMessage: (listener) => {
      listeners[own] = listener;
    },
  });
  serveDrivers(portOf('worker', 'caller'), yieldToHost, workerFactoryOf, loadOperators);
  return { ...portOf('caller', 'worker'), onFailure() {}, keepAlive() {}, async terminate() {} };
}

/** A database that shows every operator, of every driver, to `watcher.onOperator` as it is made. */
export async function openWatched(threads, setup) {
  const watcher = { onOperator() {} };
  const watchedFactoryOf = (spec) => ({
    ...factoryOf(spec),
    create(_, driver) {
      const operator = factoryOf(spec).create(spec, driver);
      watcher.onOperator(operator, spec, driver);
      return operator;
    },
  });
  const startWorker = () => startLocalWorker(watchedFactoryOf);
  const db = await openDatabase({ ...platform, startWorker }, { threads, memoryLimit: 2 ** 28 });
  onTestFinished(() => db.close());
  await db.ready;
  engineOf(db).runtime.factoryOf = watchedFactoryOf;
  // Small statements then go through drivers too.
  engineOf(db).onExecution = () => {};
  await db.exec(setup);
  return { db, watcher };
}

/** Calls `listener` before each call of the operator's method. */
export function before(operator, method, listener) {
  const original = operator[method].bind(operator);
  operator[method] = (...args) => {
    listener();
    return original(...args);
  };
}
