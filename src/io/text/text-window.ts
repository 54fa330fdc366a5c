import { SEARCH_BYTES, type TextCursorLayout } from '../../bindings/generated.js';
import type { Heap, Pointer } from '../../wasm/heap.js';

export type CursorLayout = Readonly<Record<keyof typeof TextCursorLayout, number>>;

const BYTE_ORDER_MARK = [0xef, 0xbb, 0xbf];
/** V8 copies into shared memory a byte at a time, unless source and target lie alike within their words. */
const WORD_BYTES = 8;

/** The part of a file that is in linear memory, and the tokenizer's cursor in it. */
export class TextWindow<Layout extends CursorLayout> {
  readonly cursor: Pointer;
  /** The bytes, and above them as much room again for the cursor's mirror. */
  private buffer: Pointer = 0;
  private capacity = 0;
  private bytesAppended = 0;

  constructor(
    readonly heap: Heap,
    private readonly arena: Pointer,
    private readonly layout: Layout,
  ) {
    this.cursor = heap.allocateZeroed(arena, layout.byteLength);
  }

  get(field: keyof Layout): number {
    return this.heap.get(this.cursor + Number(this.layout[field]));
  }

  set(fields: Partial<Record<keyof Layout, number | boolean>> | Partial<Record<keyof CursorLayout, number>>): void {
    for (const [field, value] of Object.entries(fields)) {
      this.heap.set(this.cursor + Number(this.layout[field as keyof Layout]), Number(value));
    }
  }

  skip(bytes: number): void {
    this.set({ at: this.get('at') + bytes });
  }

  /** Returns false while too little of the file is there to tell. */
  skipByteOrderMark(): boolean {
    const at = this.get('at');
    if (this.offset > 0) return true;
    const matched = BYTE_ORDER_MARK.filter(
      (byte, index) => index < this.unreadBytes && this.heap.u8[at + index] === byte,
    );
    if (matched.length === BYTE_ORDER_MARK.length) this.skip(matched.length);
    return this.offset > 0 || matched.length < this.unreadBytes || this.get('isLast') !== 0;
  }

  /** The address of the first byte from `start` up to the cursor that is not UTF-8, or 0. */
  firstInvalidByte(start: Pointer): Pointer {
    const length = this.get('at') - start;
    const validLength = this.heap.kernels.validUtf8Length(start, length);
    return validLength < length ? start + validLength : 0;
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
      this.set({ isLast: 1 });
      return;
    }
    const { heap, buffer, unreadBytes } = this;
    const at = this.get('at');
    const mustGrow = unreadBytes + piece.length + WORD_BYTES > this.capacity;
    if (mustGrow) {
      // The slack saves growing again for each slightly longer remainder.
      const capacity = Math.ceil((unreadBytes + piece.length) * 1.25) + WORD_BYTES;
      this.buffer = heap.allocate(this.arena, capacity * 2 + SEARCH_BYTES);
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
