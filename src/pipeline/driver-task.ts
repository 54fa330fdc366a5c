import { inZone } from '../types/time-zone.js';
import { Driver, type DriverOptions } from './driver.js';
import type { OperatorFactory, OperatorSpec } from './operator.js';
import type { DriverProfile } from './profile.js';
import type { QueryContext } from './query-context.js';
import type { Scheduler, Task } from './scheduler.js';

export type FactoryOf = (spec: OperatorSpec) => OperatorFactory<OperatorSpec>;

/** One driver of a pipeline, as plain data. */
export interface DriverSpec extends DriverOptions {
  readonly operators: readonly OperatorSpec[];
  readonly index: number;
  readonly dop: number;
}

export interface DriverReport {
  readonly profile: DriverProfile;
  readonly failure?: { readonly error: unknown };
}

/** A driver on its thread: in the scheduler's queue while it is ready, and out of it until woken while blocked. */
export class DriverTask implements Task {
  usedMs = 0;
  private isBlocked = false;
  private readonly driver: Driver;

  constructor(
    spec: DriverSpec,
    private readonly query: QueryContext,
    factoryOf: FactoryOf,
    private readonly scheduler: Scheduler,
    private readonly onDone: (report: DriverReport) => void,
  ) {
    const context = { query, index: spec.index, dop: spec.dop };
    const operators = inZone(query.settings.timezone, () =>
      spec.operators.map((operator) => factoryOf(operator).create(operator, context)),
    );
    this.driver = new Driver(query, spec.operators, operators, spec);
  }

  runUntil(deadline: number): boolean {
    const { driver, query } = this;
    const state = driver.run(deadline);
    if (state === 'done') this.onDone({ profile: driver.profile, failure: driver.failure });
    if (state !== 'blocked') return state === 'ready';
    if (query.data.threads > 1) {
      const woken = query.nextWake(driver.blockedAtWakeCount);
      if (!woken) return true;
      woken.then(() => this.wake());
    }
    this.isBlocked = true;
    return false;
  }

  wake(): void {
    if (!this.isBlocked) return;
    this.isBlocked = false;
    this.scheduler.submit(this);
  }
}
