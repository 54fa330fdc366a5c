import type { Database } from 'morseldb';
import { withVersion } from './feed.js';
import type { Panel, Row } from './panel.js';

/** The wait for a version is counted in frames, since a hidden tab has none and draws nothing. */
const MAX_FRAMES_BEHIND = 600;

/** Resolves in the next frame, before the browser paints it. */
function nextFrame(): Promise<unknown> {
  return new Promise(requestAnimationFrame);
}

/** Called within a frame, it resolves once the browser has laid out and painted that frame. */
function frameEnd(): Promise<unknown> {
  return new Promise((resolve) => setTimeout(resolve));
}

/** Keeps panels up to date through `watch`, and knows which of the feed's commits they show. */
export class Board {
  /** The version that each panel has on screen. */
  private readonly versions: number[];

  constructor(
    db: Database,
    readonly panels: readonly Panel[],
    private readonly onShown: (version: number) => void,
    onError: (error: unknown) => void,
  ) {
    this.versions = panels.map(() => -1);
    for (const [at, { spec }] of panels.entries())
      db.watch(withVersion(spec.sql), (rows) => this.show(at, rows), { as: 'rows', onError });
  }

  /** Resolves to whether every panel has come to show a version, or a later one. */
  async reaches(version: number): Promise<boolean> {
    for (let frames = 0; this.version < version && frames < MAX_FRAMES_BEHIND; frames++) await nextFrame();
    return this.version >= version;
  }

  private get version(): number {
    return Math.min(...this.versions);
  }

  /** A watch waits for this promise before it makes its next result. So it makes one for each frame at the most. */
  private async show(at: number, rows: readonly Row[]): Promise<void> {
    await nextFrame();
    this.panels[at].draw(rows);
    await frameEnd();
    // A result without rows names no version, and stays right until the next one comes.
    this.versions[at] = Number(rows[0]?.version ?? Number.POSITIVE_INFINITY);
    this.onShown(this.version);
  }
}
