// apache-arrow trusts the lengths of the lists in IPC metadata, so one wrong byte can make it fill the JavaScript heap,
// which ends the process. This walks the same FlatBuffers first. A read outside the bytes throws a RangeError.

/** Where a kind of table has lists and further tables, by field number. */
interface TableShape {
  /** Lists of structs, numbers, or tables that hold no lists. */
  readonly flatLists?: readonly number[];
  readonly fieldList?: number;
  readonly child?: readonly [field: number, shape: TableShape];
}

const FIELD: TableShape = { fieldList: 5, flatLists: [6] };
const SCHEMA: TableShape = { fieldList: 1, flatLists: [2] };
const RECORD_BATCH: TableShape = { flatLists: [1, 2, 4] };
const FOOTER: TableShape = { child: [1, SCHEMA], flatLists: [2, 3, 4] };
/** By the number of a message's header type. */
const HEADERS: Record<number, TableShape | undefined> = { 1: SCHEMA, 2: { child: [1, RECORD_BATCH] }, 3: RECORD_BATCH };

const MessageField = { HeaderType: 1, Header: 2, BodyLength: 3, Metadata: 4 } as const;
const FOOTER_BLOCK_LISTS = [2, 3];
const BLOCK_BYTES = 24;
const FILE_MAGIC = 'ARROW1';
const CONTINUATION = -1;

function viewOf(bytes: Uint8Array, start: number, length: number): DataView {
  if (start < 0 || start + length > bytes.length) throw new Error('they are cut off or damaged');
  return new DataView(bytes.buffer, bytes.byteOffset + start, length);
}

class FlatBuffer {
  readonly root: number;
  /** Each element of a list takes several bytes, so sound metadata never uses this up. */
  private elementsLeft: number;

  constructor(readonly view: DataView) {
    this.root = this.follow(0);
    this.elementsLeft = view.byteLength;
  }

  /** Where a table's field is, if it is present. */
  field(table: number, index: number): number | undefined {
    const vtable = table - this.view.getInt32(table, true);
    const slot = 4 + index * 2;
    const offset = slot < this.view.getInt16(vtable, true) ? this.view.getInt16(vtable + slot, true) : 0;
    return offset === 0 ? undefined : table + offset;
  }

  /** Where each element of a list is. */
  list(table: number, index: number, elementBytes: number): number[] {
    const field = this.field(table, index);
    if (field === undefined) return [];
    const start = this.follow(field);
    const length = this.view.getUint32(start, true);
    this.elementsLeft -= length;
    if (this.elementsLeft < 0) throw new Error('their metadata is damaged');
    return Array.from({ length }, (_, element) => start + 4 + element * elementBytes);
  }

  check(table: number, { flatLists = [], fieldList, child }: TableShape): void {
    for (const index of flatLists) this.list(table, index, 0);
    if (fieldList) for (const element of this.list(table, fieldList, 4)) this.check(this.follow(element), FIELD);
    const field = child && this.field(table, child[0]);
    if (child && field !== undefined) this.check(this.follow(field), child[1]);
  }

  private follow(position: number): number {
    return position + this.view.getInt32(position, true);
  }
}

/** Gives the start of the next message. */
function checkMessage(bytes: Uint8Array, position: number): number {
  const readLength = (at: number): number => viewOf(bytes, at, 4).getInt32(0, true);
  const start = position + (readLength(position) === CONTINUATION ? 8 : 4);
  const length = readLength(start - 4);
  if (length === 0) return start;
  const message = new FlatBuffer(viewOf(bytes, start, length));
  const typeField = message.field(message.root, MessageField.HeaderType);
  const header = HEADERS[typeField === undefined ? 0 : message.view.getUint8(typeField)];
  const bodyField = message.field(message.root, MessageField.BodyLength);
  const bodyBytes = bodyField === undefined ? 0 : Number(message.view.getBigUint64(bodyField, true));
  if (!header || (header === SCHEMA && bodyBytes > 0)) {
    throw new Error('they hold a message that is neither a schema nor a batch');
  }
  message.check(message.root, { child: [MessageField.Header, header], flatLists: [MessageField.Metadata] });
  return start + length + bodyBytes;
}

function checkFile(bytes: Uint8Array): void {
  const footerEnd = bytes.length - FILE_MAGIC.length - 4;
  const footerBytes = viewOf(bytes, footerEnd, 4).getInt32(0, true);
  const footer = new FlatBuffer(viewOf(bytes, footerEnd - footerBytes, footerBytes));
  footer.check(footer.root, FOOTER);
  for (const block of FOOTER_BLOCK_LISTS.flatMap((index) => footer.list(footer.root, index, BLOCK_BYTES))) {
    checkMessage(bytes, Number(footer.view.getBigUint64(block, true)));
  }
}

/** Throws for a stream or file whose metadata is not safe to decode. */
export function checkIpc(bytes: Uint8Array): void {
  if (String.fromCharCode(...bytes.subarray(0, FILE_MAGIC.length)) === FILE_MAGIC) checkFile(bytes);
  else for (let position = 0; position < bytes.length; ) position = checkMessage(bytes, position);
}
