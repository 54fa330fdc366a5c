import { BLOCKED } from '../types/steps.js';
import { inZone } from '../types/time-zone.js';
import { attributeTo } from '../wasm/memory-errors.js';
import type { Operator, OperatorSpec } from './operator.js';
import type { DriverProfile, OperatorProfile } from './profile.js';
import type { QueryContext } from './query-context.js';

export type DriverState = 'ready' | 'blocked' | 'done';

export interface DriverOptions {
  readonly isTimed: boolean;
  /** Whether operators are told where morsels begin. */
  readonly keepsOrder: boolean;
}

interface Stage {
  readonly operator: Operator;
  readonly profile: OperatorProfile;
  isFinishing: boolean;
  /** The morsel of its own that the later stages have heard of last, or are hearing of. */
  announcedMorsel?: number;
  /** The position of the next stage to hear of it, until all have. */
  nextToHear?: number;
}

/** Moves chunks through one chain of operators, and sees each operator through its life. */
export class Driver {
  /** This is set when the driver ended by an error. */
  failure?: { readonly error: unknown };
  /** The query's wake count from before the step that found the driver blocked. */
  blockedAtWakeCount = 0;
  private readonly stages: Stage[];
  private preparedCount = 0;
  /** The stages before this one are closed. */
  private firstOpen = 0;
  /** The stage that is at work, or that the last step worked in. */
  private current = 0;

  constructor(
    private readonly query: QueryContext,
    specs: readonly OperatorSpec[],
    operators: readonly Operator[],
    private readonly options: DriverOptions,
  ) {
    this.stages = operators.map((operator, position) => {
      const { counters, choices } = operator;
      const profile = { title: specs[position].title, rows: 0, chunks: 0, milliseconds: 0, counters, choices };
      return { operator, profile, isFinishing: false, announcedMorsel: undefined, nextToHear: undefined };
    });
  }

  get profile(): DriverProfile {
    return this.stages.map(({ profile }) => profile);
  }

  /** Takes steps until it is blocked or done, or the deadline has passed. It never throws. */
  run(deadline: number): DriverState {
    return inZone(this.query.settings.timezone, () => this.takeSteps(deadline));
  }

  private takeSteps(deadline: number): DriverState {
    let state: DriverState = 'ready';
    try {
      // Operators are prepared even in a query that is already cancelled, so that every operator has the same life.
      while (this.preparedCount < this.stages.length) {
        this.current = this.preparedCount++;
        this.stages[this.current].operator.prepare();
      }
      do {
        this.blockedAtWakeCount = this.query.wakeCount;
        if (this.query.isCancelled) state = 'done';
        else state = this.query.pauseIfOutgrown() ? 'blocked' : this.timedStep();
      } while (state === 'ready' && performance.now() < deadline);
    } catch (error) {
      this.fail(error);
      state = 'done';
    }
    while (state === 'done' && this.firstOpen < this.stages.length) {
      try {
        this.closeThrough(this.stages.length - 1);
      } catch (error) {
        this.fail(error);
      }
    }
    return state;
  }

  private fail(error: unknown): void {
    this.failure ??= { error: attributeTo(this.stages[this.current].profile.title, error) };
    this.query.heap.inspectAfter(error);
    // Cancelling comes before closing, which siblings could take for the end of this driver's rows.
    this.query.cancel();
  }

  private timedStep(): DriverState {
    if (!this.options.isTimed) return this.step();
    const start = performance.now();
    const state = this.step();
    this.stages[this.current].profile.milliseconds += performance.now() - start;
    return state;
  }

  /**
   * Works in the last stage that can. So nothing is pulled while a later stage still holds a chunk, and the memory of
   * that chunk is safe until then.
   */
  private step(): DriverState {
    const { stages } = this;
    for (let position = stages.length - 1; position >= this.firstOpen; position--) {
      const { operator } = stages[position];
      this.current = position;
      if (operator.work) {
        const { done, value } = operator.work.next();
        if (done) operator.work = undefined;
        return value === BLOCKED ? 'blocked' : 'ready';
      }
      if (operator.isFinished()) return this.retire(position);
      if (operator.hasOutput()) {
        if (!this.announceMorsel(position)) this.moveChunk(position);
        return 'ready';
      }
      if (!operator.needsInput()) break;
    }
    return 'blocked';
  }

  private moveChunk(position: number): void {
    const from = this.stages[position];
    const to = this.stages[position + 1];
    const chunk = from.operator.pullChunk();
    if (!chunk || chunk.rowCount === 0) return;
    from.profile.rows += chunk.rowCount;
    from.profile.chunks++;
    if (position + 2 === this.stages.length) to.profile.rows += chunk.rowCount;
    const start = this.options.isTimed ? performance.now() : 0;
    this.current = position + 1;
    to.operator.pushChunk(chunk);
    this.current = position;
    if (!this.options.isTimed) return;
    const pushTime = performance.now() - start;
    to.profile.milliseconds += pushTime;
    from.profile.milliseconds -= pushTime;
  }

  /**
   * Tells one more stage of a new morsel. The next is told only once this one has given up the rows it held. The news
   * ends at a stage that has morsels of its own.
   */
  private announceMorsel(position: number): boolean {
    const { stages } = this;
    const stage = stages[position];
    const morsel = this.options.keepsOrder ? stage.operator.morsel : undefined;
    if (morsel === undefined) return false;
    if (morsel !== stage.announcedMorsel) {
      stage.announcedMorsel = morsel;
      stage.nextToHear = position + 1;
    }
    if (stage.nextToHear === undefined) return false;
    const { operator } = stages[stage.nextToHear];
    const isLast = stage.nextToHear === stages.length - 1 || operator.morsel !== undefined;
    stage.nextToHear = isLast ? undefined : stage.nextToHear + 1;
    operator.beginMorsel(morsel);
    return true;
  }

  private retire(position: number): DriverState {
    if (position === this.stages.length - 1) return 'done';
    this.closeThrough(position);
    this.finishInput(this.stages[position + 1]);
    return 'ready';
  }

  private finishInput(stage: Stage): void {
    if (stage.isFinishing) return;
    stage.isFinishing = true;
    stage.operator.setFinishing();
  }

  /** An operator that was never prepared, because an earlier one's `prepare` threw, is closed all the same. */
  private closeThrough(position: number): void {
    while (this.firstOpen <= position) {
      const stage = this.stages[this.firstOpen++];
      this.finishInput(stage);
      stage.operator.close();
      stage.operator.scratch.release();
    }
  }
}
