import { Scratch } from '../../wasm/scratch.js';
import type { DataPage } from './data-page.js';
import { type Entries, joinEntries, type LeafCursor, withOwnValues } from './entries.js';
import type { Pages } from './pages.js';
import { damagedPage, type GroupContext, type Reading } from './reading.js';

/** This many rows of a page are passed over in one step. */
const SKIPPED_ROWS = 2048;

/** Reads a leaf that lies in no list, so that its entries are rows. A page without a wanted row is not decompressed. */
export class FlatCursor implements LeafCursor {
  private row = 0;
  private page?: DataPage;
  private nextJump = 0;
  private readonly spare: Scratch;

  /** `withLevels` says that the leaf is read as a part of a struct. */
  constructor(
    private readonly pages: Pages,
    private readonly withLevels: boolean,
    { expander, arena }: GroupContext,
  ) {
    this.spare = new Scratch(expander.heap, arena);
  }

  *read(first: number, count: number, scratch: Scratch): Reading<Entries> {
    const pieces: Entries[] = [];
    for (let row = first; ; row = this.row) {
      const page = row === this.row && this.page?.entriesLeft ? this.page : yield* this.seek(row);
      const piece = page.read(Math.min(first + count - row, page.entriesLeft), this.withLevels, scratch);
      this.row += piece.count;
      if (piece.count === count) return piece;
      if (this.row === first + count) return joinEntries([...pieces, piece], scratch);
      pieces.push(withOwnValues(piece, scratch));
    }
  }

  /** Gives the page that goes on with this row. */
  private *seek(row: number): Reading<DataPage> {
    const { pages } = this;
    const { jumps, entryCount } = pages.plan;
    while (jumps[this.nextJump]?.firstRow <= row) this.nextJump++;
    const jump = jumps[this.nextJump - 1];
    if (jump && jump.firstRow > this.row) {
      yield* pages.jumpTo(jump.start);
      [this.row, this.page] = [jump.firstRow, undefined];
    }
    let { page } = this;
    if (!page || this.row + page.entriesLeft <= row) {
      this.row += page?.entriesLeft ?? 0;
      let found = yield* pages.next();
      for (; this.row + found.count <= row; found = yield* pages.next()) {
        this.row += found.count;
        yield;
      }
      if (this.row + found.count > entryCount) throw damagedPage();
      this.page = page = yield* pages.open(found);
    }
    for (; this.row < row; yield) {
      const count = Math.min(row - this.row, SKIPPED_ROWS);
      this.spare.reset();
      page.skip(count, this.spare);
      this.row += count;
    }
    return page;
  }
}
