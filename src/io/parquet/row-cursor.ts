import { widthOf } from '../../types/sql-type.js';
import type { ReadRequest } from '../../wasm/chunk-reader.js';
import type { Pointer } from '../../wasm/heap.js';
import { checkElementCount } from '../../wasm/lists.js';
import { Scratch } from '../../wasm/scratch.js';
import { FlatVector } from '../../wasm/vector.js';
import { withOwnBytes } from '../../wasm/vector-operations.js';
import { TOP_LEVELS } from './columns.js';
import { type Entries, findValues, type LeafCursor } from './entries.js';
import type { PageCursor } from './page-cursor.js';
import { damagedPage } from './plain-values.js';

/** A chunk has about this many entries of a leaf, unless one row has more. */
const STEP_ENTRIES = 16_384;

function slice({ repetitions, definitions, values }: Entries, start: number, end: number): Entries {
  const { type, data } = values.flat();
  return {
    count: end - start,
    repetitions: repetitions + start * 4,
    definitions: definitions + start * 4,
    values: new FlatVector(type, data + start * widthOf(type), 0),
  };
}

function join(pieces: readonly Entries[], storage: Scratch): Entries {
  const { type } = pieces[0].values;
  const count = checkElementCount(pieces.reduce((sum, piece) => sum + piece.count, 0));
  function joined(width: number, addressOf: (piece: Entries) => Pointer): Pointer {
    const start = storage.allocate(count * width);
    let next = start;
    for (const piece of pieces) {
      storage.heap.copy(next, addressOf(piece), piece.count * width);
      next += piece.count * width;
    }
    return start;
  }
  return {
    count,
    repetitions: joined(4, (piece) => piece.repetitions),
    definitions: joined(4, (piece) => piece.definitions),
    values: new FlatVector(
      type,
      joined(widthOf(type), (piece) => piece.values.flat().data),
      0,
    ),
  };
}

/** A copy that outlives its page. */
function keep(entries: Entries, storage: Scratch): Entries {
  const copy = join([entries], storage);
  return { ...copy, values: withOwnBytes(copy.values.flat(), copy.count, (bytes) => storage.allocate(bytes), storage) };
}

/** Reads a leaf that lies in a list. A row may go on in the next page, and is whole only when another starts. */
export class RowCursor implements LeafCursor {
  private storage: Scratch;
  private spare: Scratch;
  /** The entries of the row whose end has not been seen. */
  private open: Entries[] = [];
  /** Whole rows, perhaps followed by the start of an open one, and the entry at which each starts. */
  private whole?: { readonly entries: Entries; readonly starts: Pointer; readonly rowCount: number };
  private nextRow = 0;
  private rowsInGroup = 0;

  constructor(
    private readonly pages: PageCursor,
    { heap, arena }: ReadRequest,
  ) {
    this.storage = new Scratch(heap, arena);
    this.spare = new Scratch(heap, arena);
  }

  get isReady(): boolean {
    return this.rowsLeft > 0 || this.pages.isReady;
  }

  prepare(): number {
    if (this.rowsLeft > 0) return this.rowsLeft;
    this.keepOpenRow();
    const count = Math.min(this.pages.prepare(), STEP_ENTRIES);
    if (count > 0) this.add(this.pages.readEntries(count, this.storage));
    return this.rowsLeft;
  }

  readEntries(rowCount: number): Entries {
    const first = this.nextRow;
    this.nextRow += rowCount;
    return slice(this.whole?.entries as Entries, this.startOf(first), this.startOf(this.nextRow));
  }

  close(): void {
    this.pages.close();
  }

  private get rowsLeft(): number {
    return this.whole ? this.whole.rowCount - this.nextRow : 0;
  }

  private startOf(row: number): number {
    return this.storage.heap.get((this.whole?.starts as Pointer) + row * 4);
  }

  /** Frees the rows that have been read. */
  private keepOpenRow(): void {
    if (!this.whole) return;
    const { entries } = this.whole;
    const rest = slice(entries, this.startOf(this.nextRow), entries.count);
    [this.storage, this.spare] = [this.spare, this.storage];
    this.storage.reset();
    this.open = rest.count > 0 ? [keep(rest, this.storage)] : [];
    this.whole = undefined;
    this.nextRow = 0;
  }

  private add(piece: Entries): void {
    const { storage, open } = this;
    const { rowsOfEndedGroup } = this.pages;
    const started = findValues(piece, TOP_LEVELS, storage);
    if (open.length === 0 && storage.heap.get(started.starts) !== 0) throw damagedPage();
    this.rowsInGroup += started.count;
    if (rowsOfEndedGroup !== undefined) {
      if (this.rowsInGroup !== rowsOfEndedGroup) throw damagedPage();
      this.rowsInGroup = 0;
    }
    const rowCount = Math.min(open.length, 1) + started.count - Number(rowsOfEndedGroup === undefined);
    if (rowCount === 0) return void open.push(keep(piece, storage));
    const entries = join([...open, piece], storage);
    this.whole = { entries, rowCount, starts: findValues(entries, TOP_LEVELS, storage).starts };
  }
}
