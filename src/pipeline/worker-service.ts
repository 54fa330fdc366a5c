import { isLibraryLoaded, loadLibrary } from '../functions/built-ins.js';
import { DOORBELLS } from '../functions/user/links.js';
import type { Port, YieldToHost } from '../types/platform.js';
import { Heap } from '../wasm/heap.js';
import { tryClaim } from './driver-claim.js';
import { type DriverReport, DriverTask, type FactoryOf } from './driver-task.js';
import type { OperatorSpec } from './operator.js';
import { QueryContext } from './query-context.js';
import { Scheduler } from './scheduler.js';
import { type FromWorker, type ToWorker, toErrorData } from './worker-protocol.js';

/** A worker's whole life: it joins the shared memory, and then runs the drivers that it is sent. */
export function serveDrivers(
  port: Port<FromWorker, ToWorker>,
  yieldToHost: YieldToHost,
  factoryOf: FactoryOf,
  loadOperators: (specs: readonly OperatorSpec[]) => Promise<void> | undefined,
): void {
  const scheduler = new Scheduler(yieldToHost);
  let heap: Heap;
  port.onMessage((message) => {
    if (message.kind === 'start') {
      heap = new Heap(message.module, message.memory, message.limit);
      DOORBELLS.set(heap, (mailbox) => port.send({ kind: 'call', mailbox }));
      port.send({ kind: 'started' });
      return;
    }
    // If a part does not come, only a driver that needs it fails.
    const parts = [
      loadOperators(message.driver.operators),
      message.needsLibrary && !isLibraryLoaded() && loadLibrary(),
    ];
    if (!parts.some(Boolean)) run(message);
    else
      Promise.all(parts).then(
        () => run(message),
        (error: unknown) => run(message, error),
      );
  });

  function run(message: ToWorker & { kind: 'run' }, loadingError?: unknown): void {
    if (!tryClaim(message.claim)) return;
    const query = new QueryContext(heap, message.query, () => task?.wake());
    const onDone = ({ profile, failure }: DriverReport): void =>
      port.send({ kind: 'done', task: message.task, profile, error: failure && toErrorData(failure.error) });
    let task: DriverTask;
    try {
      task = new DriverTask(message.driver, query, factoryOf, scheduler, onDone);
    } catch (error) {
      heap.inspectAfter(error);
      onDone({ profile: [], failure: { error: loadingError ?? error } });
      return;
    }
    scheduler.submit(task);
  }
}
