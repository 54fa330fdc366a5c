import type { Heap, Pointer } from '../../wasm/heap.js';
import type { Scratch } from '../../wasm/scratch.js';
import type { FlatVector } from '../../wasm/vector.js';
import type { Place, TextFault } from './faults.js';
import { PieceReader, type TextFile } from './piece-reader.js';
import type { CursorLayout, TextWindow } from './text-window.js';

/** Without a limit, one unclosed quote would pull the rest of the file into memory. */
export const MAX_RECORD_BYTES = 16 << 20;
export const ROW_LIMIT = 'the limit of 16 MiB for a row';

export function countLineBreaks(text: string): number {
  return text.match(/\r\n?|\n/g)?.length ?? 0;
}

export interface TextColumn extends FlatVector {
  /** The readings of a survey that the file's own syntax leaves open. If this is absent, all are open. */
  readonly readings?: number;
}

/** Lines of a file that give no row. */
export interface Reject {
  readonly line: number;
  readonly column?: string;
  readonly reason: string;
  readonly text: string;
}

export interface RecordsRequest {
  readonly heap: Heap;
  readonly arena: Pointer;
  readonly wake: () => void;
  readonly onReject?: (reject: Reject) => void;
}

/** A file's rows as text, a batch at a time. A batch is valid until the next `read`. */
export abstract class Records<Layout extends CursorLayout = CursorLayout> {
  readonly pieces: PieceReader;
  /** The names of the columns that are known so far. */
  abstract readonly names: readonly string[];
  /** Whether empty text that reaches a column of another type is NULL there. */
  abstract readonly isEmptyNull: boolean;
  isDone = false;
  /** The first fault that could not be ignored. Nothing can be read after it. */
  fault?: TextFault;
  protected readonly heap: Heap;
  protected rowCount = 0;
  /** No record can be split until the window holds this much. */
  private wantedBytes = 1;

  /** The rows lie from `offset` to `end`, in the file's text as UTF-8. */
  constructor(
    protected readonly file: TextFile,
    protected readonly window: TextWindow<Layout>,
    private readonly range: { readonly offset: number; readonly end?: number },
    protected readonly request: RecordsRequest,
  ) {
    this.heap = window.heap;
    this.pieces = new PieceReader(file, request.wake);
  }

  get isReady(): boolean {
    return !this.needsPiece || this.pieces.isReady;
  }

  private get needsPiece(): boolean {
    return this.window.unreadBytes < this.wantedBytes && !this.window.get('isLast');
  }

  /** Returns the number of rows, which may be 0 before the end, or the fault that ends the reading. */
  read(scratch: Scratch, maxRows: number): number | TextFault {
    const { window } = this;
    if (this.needsPiece && this.pieces.isReady) {
      const { offset, end = Infinity } = this.range;
      const room = end - window.offset - window.unreadBytes;
      const piece = room > 0 ? this.pieces.take() : undefined;
      window.append(piece && piece.length > room ? piece.subarray(0, room) : piece);
      window.skip(Math.min(Math.max(offset - window.offset, 0), window.unreadBytes));
    }
    if (this.needsPiece) return 0;
    const isStarved = this.split(scratch, maxRows);
    if (this.fault) return this.fault;
    this.isDone = isStarved && window.get('isLast') !== 0;
    // An unfinished record is split again from its start. Doubling keeps that linear in its length.
    this.wantedBytes = isStarved ? Math.min(window.unreadBytes * 2, MAX_RECORD_BYTES) + 1 : 1;
    return this.rowCount;
  }

  abstract column(index: number, scratch: Scratch): TextColumn;

  abstract placeOf(row: number, column: number): Place;

  /** The row, for a person to read. */
  abstract textOf(row: number, scratch: Scratch): string;

  /** If errors are ignored, the caller leaves out the row that has this text. Otherwise the fault ends the reading. */
  reject(fault: TextFault, text: () => string): void {
    if (this.file.options.ignoresErrors)
      this.request.onReject?.({ ...fault.place, reason: fault.problem, text: text() });
    else this.fault ??= fault;
  }

  /** What to tell the user of a value with no digit in it that does not convert. */
  abstract adviceForWord(place: Place): string;

  /** Rejects the line at the cursor, and passes it. Returns whether that needs more bytes first. */
  protected rejectLine(fault: TextFault): boolean {
    const { window } = this;
    const start = window.get('at');
    const isCut = this.file.options.ignoresErrors && !this.heap.kernels.skipLines(window.cursor, 1);
    if (isCut && window.unreadBytes <= MAX_RECORD_BYTES) return true;
    if (isCut) this.fault ??= fault;
    else this.reject(fault, () => window.text(start, window.get('at')).trimEnd());
    return false;
  }

  /** Makes the next batch and sets `rowCount`. Returns whether the window's bytes ran out. */
  protected abstract split(scratch: Scratch, maxRows: number): boolean;
}
