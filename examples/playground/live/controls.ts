import type { Database } from 'morseldb';
import { byId, messageOf } from '../page.js';
import type { Board } from './board.js';
import { check, type Verdict } from './check.js';
import type { Feed } from './feed.js';

/** The stops of the slider, in upserts a second. */
const RATES = [100, 500, 1000, 2000, 5000, 10_000, 20_000, 50_000];
const FIRST_RATE = 5000;

/** The slider and the two buttons. The feed runs unless it is paused, a check is under way, or the tab is hidden. */
export class Controls {
  private isPaused = false;
  private isChecking = false;
  private readonly slider = byId<HTMLInputElement>('rate');

  constructor(
    private readonly db: Database,
    private readonly feed: Feed,
    private readonly board: Board,
  ) {
    this.slider.max = `${RATES.length - 1}`;
    this.slider.valueAsNumber = RATES.indexOf(FIRST_RATE);
    this.slider.oninput = () => this.apply();
    byId('pause').onclick = ({ detail }) => {
      // The second half of a double click would undo the first.
      if (detail < 2) this.setPaused(!this.isPaused);
    };
    byId('check').onclick = () => this.check();
    document.addEventListener('visibilitychange', () => this.apply());
    byId<HTMLFieldSetElement>('controls').disabled = false;
    this.apply();
  }

  setPaused(isPaused: boolean): void {
    this.isPaused = isPaused;
    if (!isPaused) byId('error').textContent = '';
    this.apply();
  }

  private apply(): void {
    const { feed, slider, isPaused, isChecking } = this;
    feed.rate = RATES[slider.valueAsNumber];
    byId('asked').textContent = slider.ariaValueText = `${feed.rate.toLocaleString('en')} a second`;
    byId('pause').textContent = isPaused ? 'Resume' : 'Pause';
    // A button that is truly disabled would lose the focus.
    byId('check').ariaDisabled = `${isChecking}`;
    if (isPaused || isChecking || document.hidden) void feed.stop();
    else feed.start();
  }

  private async check(): Promise<void> {
    if (this.isChecking) return;
    this.isChecking = true;
    this.apply();
    Object.assign(byId('verdict'), { className: '', textContent: 'Checking…' });
    const { isRight, text } = await this.verdict();
    Object.assign(byId('verdict'), { className: isRight ? 'up' : 'down', textContent: text });
    this.isChecking = false;
    this.apply();
  }

  private async verdict(): Promise<Verdict> {
    const { db, feed, board } = this;
    try {
      if (await board.reaches(await feed.stop())) return await check(db, board.panels);
      return { isRight: false, text: 'The check failed: the last commit has not reached the screen.' };
    } catch (error) {
      return { isRight: false, text: `The check failed: ${messageOf(error)}` };
    }
  }
}
