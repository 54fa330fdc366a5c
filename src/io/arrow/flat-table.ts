import { viewOf } from '../files/file-window.js';

const utf8 = new TextDecoder('utf-8', { ignoreBOM: true });

export function damagedMetadata(): Error {
  return new Error('its metadata is damaged');
}

/** A table of a FlatBuffer, whose fields go by their numbers in Arrow's schemas. A read outside the bytes throws. */
export class FlatTable {
  private constructor(
    private readonly view: DataView,
    private readonly start: number,
    /** Tables may share their children, so a few bytes could unfold without end. Sound ones never use this up. */
    private readonly budget: { elements: number },
  ) {}

  static rootOf(bytes: Uint8Array): FlatTable {
    const view = viewOf(bytes);
    return new FlatTable(view, view.getUint32(0, true), { elements: bytes.length });
  }

  number(field: number, bytes: 1 | 2 | 4 | 8, byDefault: number = 0): number {
    const at = this.find(field);
    const { view } = this;
    if (at === undefined) return byDefault;
    if (bytes === 8) return Number(view.getBigInt64(at, true));
    return bytes === 4 ? view.getInt32(at, true) : bytes === 2 ? view.getInt16(at, true) : view.getUint8(at);
  }

  table(field: number): FlatTable | undefined {
    const at = this.find(field);
    return at === undefined ? undefined : this.tableAt(at);
  }

  tables(field: number): FlatTable[] {
    return this.list(field, 4, (at) => this.tableAt(at));
  }

  /** A list of structs of 64-bit numbers, end to end. */
  longs(field: number, perStruct: number): number[] {
    const longsAt = (at: number): number[] =>
      Array.from({ length: perStruct }, (_, index) => Number(this.view.getBigInt64(at + index * 8, true)));
    return this.list(field, perStruct * 8, longsAt).flat();
  }

  text(field: number): string {
    return utf8.decode(Uint8Array.from(this.list(field, 1, (at) => this.view.getUint8(at))));
  }

  private find(field: number): number | undefined {
    const { view, start } = this;
    const offsets = start - view.getInt32(start, true);
    const slot = 4 + field * 2;
    const offset = slot < view.getUint16(offsets, true) ? view.getUint16(offsets + slot, true) : 0;
    return offset === 0 ? undefined : start + offset;
  }

  private tableAt(at: number): FlatTable {
    return new FlatTable(this.view, at + this.view.getUint32(at, true), this.budget);
  }

  private list<Item>(field: number, itemBytes: number, read: (at: number) => Item): Item[] {
    const start = this.table(field)?.start;
    if (start === undefined) return [];
    const length = this.view.getUint32(start, true);
    // Strings do not count against the budget, since writers may share them.
    if (itemBytes > 1) this.budget.elements -= length;
    if (this.budget.elements < 0 || length > this.view.byteLength) throw damagedMetadata();
    return Array.from({ length }, (_, index) => read(start + 4 + index * itemBytes));
  }
}
