import { fstatSync } from 'node:fs';
import { basename } from 'node:path';
import type { Progress } from '../wasm/chunk-reader.js';
import { write } from './print.js';
import { escapeControls } from './terminal-text.js';

/** A statement that ends sooner would only make the bar flicker. */
const DELAY_MILLISECONDS = 400;
const REDRAW_MILLISECONDS = 100;
const BAR_CELLS = 20;
const CLEAR_LINE = '\r\x1b[K';

/** The time that a statement has taken and, while it reads a file, how far that has come. */
export function progressText(milliseconds: number, progress?: Progress): string {
  const time = `${(milliseconds / 1000).toFixed(1)} s`;
  if (!progress?.totalBytes) return time;
  const share = Math.min(progress.bytesRead / progress.totalBytes, 1);
  const bar = '#'.repeat(share * BAR_CELLS).padEnd(BAR_CELLS);
  return `${time} [${bar}] ${Math.floor(share * 100)}% ${escapeControls(basename(progress.file))}`;
}

/** One line on standard error, if that is a terminal. It leaves nothing behind. */
export class ProgressBar {
  private timer?: NodeJS.Timeout;
  private progress?: Progress;
  private isDrawn = false;

  readonly update = (progress: Progress): void => {
    this.progress = progress;
  };

  start(): void {
    if (!process.stderr.isTTY || process.env.TERM === 'dumb') return;
    const start = performance.now();
    this.progress = undefined;
    this.timer = setInterval(() => {
      const elapsed = performance.now() - start;
      if (elapsed < DELAY_MILLISECONDS) return;
      this.isDrawn = true;
      // Wrapping is off meanwhile, since only one line is cleared.
      this.draw(`\x1b[?7l${progressText(elapsed, this.progress)}\x1b[?7h`);
    }, REDRAW_MILLISECONDS);
  }

  /** Rows that go to a pipe may well end up on the terminal too. */
  makeWayForOutput(): void {
    if (this.timer && !fstatSync(process.stdout.fd).isFile()) this.stop();
  }

  stop(): void {
    clearInterval(this.timer);
    if (this.isDrawn) this.draw('');
    this.timer = undefined;
    this.isDrawn = false;
  }

  private draw(text: string): void {
    write(process.stderr, CLEAR_LINE + text).catch(() => {});
  }
}
