import { CsvCursorLayout } from '../../wasm/generated.js';
import type { Heap, Pointer } from '../../wasm/heap.js';

type CursorField = Exclude<keyof typeof CsvCursorLayout, 'byteLength'>;

const NO_QUOTE = 256;
/** V8 copies into shared memory a byte at a time, unless source and target lie alike within their words. */
const WORD_BYTES = 8;

/** The part of a file that is in linear memory, and the tokenizer's cursor in it. */
export class TextWindow {
  readonly cursor: Pointer;
  /** The bytes, and above them as much room again for the cursor's mirror. */
  private buffer: Pointer = 0;
  private capacity = 0;
  private bytesAppended = 0;

  constructor(
    readonly heap: Heap,
    private readonly arena: Pointer,
  ) {
    this.cursor = heap.allocateZeroed(arena, CsvCursorLayout.byteLength);
  }

  get(field: CursorField): number {
    return this.heap.get(this.cursor + CsvCursorLayout[field]);
  }

  set(fields: Partial<Record<CursorField, number | boolean>>): void {
    for (const [field, value] of Object.entries(fields)) {
      this.heap.set(this.cursor + CsvCursorLayout[field as CursorField], Number(value));
    }
  }

  setDialect(delimiter: string, quote: string): void {
    this.set({ delimiter: delimiter.charCodeAt(0), quote: quote ? quote.charCodeAt(0) : NO_QUOTE });
  }

  get unreadBytes(): number {
    return this.get('end') - this.get('at');
  }

  /** The cursor's place in the file's text. */
  get offset(): number {
    return this.bytesAppended - this.unreadBytes;
  }

  /** Adds the next piece, or with none marks the end of the file. Views of earlier text are then invalid. */
  append(piece: Uint8Array | undefined): void {
    if (!piece) {
      this.set({ isLast: true });
      return;
    }
    const { heap, buffer, unreadBytes } = this;
    const at = this.get('at');
    const mustGrow = unreadBytes + piece.length + WORD_BYTES > this.capacity;
    if (mustGrow) {
      // The slack saves growing again for each slightly longer remainder.
      const capacity = Math.ceil((unreadBytes + piece.length) * 1.25) + WORD_BYTES;
      this.buffer = heap.allocate(this.arena, capacity * 2);
      this.capacity = capacity;
    }
    const staysPut = !mustGrow && at - buffer < WORD_BYTES;
    const start = staysPut ? at : this.buffer + ((piece.byteOffset - unreadBytes) & (WORD_BYTES - 1));
    if (!staysPut) heap.copy(start, at, unreadBytes);
    if (mustGrow && buffer) heap.free(buffer);
    heap.u8.set(piece, start + unreadBytes);
    this.bytesAppended += piece.length;
    this.set({ at: start, end: start + unreadBytes + piece.length, mirrorOffset: this.capacity });
  }

  text(start: Pointer, end: Pointer): string {
    return new TextDecoder().decode(this.heap.u8.slice(start, end));
  }

  /** The start of the line's text from `start` on, for messages. */
  excerpt(start: Pointer): string {
    return this.text(start, Math.min(start + 400, this.get('end'))).split(/[\r\n]/)[0];
  }
}
