import type { Pointer } from '../../wasm/heap.js';
import { checkElementCount } from '../../wasm/lists.js';
import { Scratch } from '../../wasm/scratch.js';
import { TOP_LEVELS } from './columns.js';
import type { DataPage } from './data-page.js';
import { type Entries, type FoundValues, findValues, joinEntries, type LeafCursor, withOwnValues } from './entries.js';
import type { Pages } from './pages.js';
import { damagedPage, type GroupContext, type Reading } from './reading.js';

/** This many repetition levels are read ahead of the values. */
const STEP_ENTRIES = 16_384;

/** Repetition levels of the current page, the rows that start among them, and how many of each have been used. */
interface LevelsAhead {
  readonly page: DataPage;
  readonly levels: Pointer;
  readonly count: number;
  readonly rows: FoundValues;
  usedEntries: number;
  usedRows: number;
}

/** Reads a leaf that lies in a list. A row may go on in the next page, and is whole only when another starts. */
export class ListCursor implements LeafCursor {
  private row = 0;
  private ahead?: LevelsAhead;
  /** The entries of the pages that have not been opened. */
  private entriesLeft: number;
  private readonly levelStorage: Scratch;
  private readonly spare: Scratch;

  constructor(
    private readonly pages: Pages,
    private readonly rowCount: number,
    { expander, arena }: GroupContext,
  ) {
    this.entriesLeft = pages.plan.entryCount;
    this.levelStorage = new Scratch(expander.heap, arena);
    this.spare = new Scratch(expander.heap, arena);
  }

  *read(first: number, count: number, scratch: Scratch): Reading<Entries> {
    yield* this.passRows(first, ({ page }, taken) => {
      this.spare.reset();
      page.skip(taken, this.spare);
    });
    const pieces: Entries[] = [];
    let total = 0;
    yield* this.passRows(first + count, ({ page, levels, usedEntries }, taken) => {
      total = checkElementCount(total + taken);
      const repetitions = scratch.allocate(taken * 4);
      scratch.heap.copy(repetitions, levels + usedEntries * 4, taken * 4);
      const piece = { ...page.read(taken, true, scratch), repetitions };
      pieces.push(page.entriesLeft > 0 ? piece : withOwnValues(piece, scratch));
    });
    return joinEntries(pieces, scratch);
  }

  /** Moves on to the start of this row. `use` must take `count` entries from the page. */
  private *passRows(end: number, use: (ahead: LevelsAhead, count: number) => void): Reading<void> {
    if (this.row === end) return;
    const { heap } = this.spare;
    for (let ahead = yield* this.levelsAhead(); ahead; ahead = yield* this.levelsAhead()) {
      const rowCount = Math.min(end - this.row, ahead.rows.count - ahead.usedRows);
      this.row += rowCount;
      ahead.usedRows += rowCount;
      const count = heap.get(ahead.rows.starts + ahead.usedRows * 4) - ahead.usedEntries;
      if (count > 0) use(ahead, count);
      ahead.usedEntries += count;
      if (ahead.usedRows < ahead.rows.count) {
        if (end === this.rowCount) throw damagedPage();
        return;
      }
      yield;
    }
    if (this.row !== this.rowCount) throw damagedPage();
  }

  /** Gives nothing at the chunk's end. */
  private *levelsAhead(): Reading<LevelsAhead | undefined> {
    const { ahead, pages, levelStorage: storage } = this;
    if (ahead && ahead.usedEntries < ahead.count) return ahead;
    let page = ahead?.page;
    while (!page?.entriesLeft) {
      if (this.entriesLeft === 0) return undefined;
      const found = yield* pages.next();
      this.entriesLeft -= found.count;
      if (this.entriesLeft < 0) throw damagedPage();
      page = yield* pages.open(found);
    }
    storage.reset();
    const count = Math.min(page.entriesLeft, STEP_ENTRIES);
    const levels = page.repetitions?.read(count, storage) as Pointer;
    if (!ahead && storage.heap.get(levels) !== 0) throw damagedPage();
    const rows = findValues({ count, repetitions: levels, definitions: 0 }, TOP_LEVELS, storage);
    this.ahead = { page, levels, count, rows, usedEntries: 0, usedRows: 0 };
    return this.ahead;
  }
}
