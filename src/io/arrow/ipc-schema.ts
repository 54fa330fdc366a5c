import { checkNestingDepth } from '../../types/nested-type.js';
import { type ArrowType, EXTENSION_KEY, TypeId } from './arrow-shapes.js';
import { damagedMetadata, type FlatTable } from './flat-table.js';

/** How much of a batch's lists a column takes, with its children. */
export interface Extent {
  readonly nodes: number;
  readonly buffers: number;
  /** Each column of views has further buffers, which the batch counts. */
  readonly views: number;
}

export interface IpcType extends ArrowType {
  readonly children?: readonly IpcField[];
  readonly dictionary?: IpcType;
}

export interface IpcField extends Extent {
  readonly name: string;
  readonly type: IpcType;
  readonly dictionaryId?: number;
}

const Field = { Name: 0, TypeId: 2, Type: 3, Dictionary: 4, Children: 5, Metadata: 6 } as const;
const Dictionary = { Id: 0, Indices: 1 } as const;

/** The number of buffers for each type id, from Null to LargeListView. A dense Union has one more. */
const BUFFER_COUNTS = [Number.NaN, 0, 2, 2, 3, 3, 2, 2, 2, 2, 2, 2, 2, 1, 1, 2, 1, 2, 2, 3, 3, 2, 0, 2, 2, 3, 3];
const INT32: ArrowType = { typeId: TypeId.Int, bitWidth: 32, isSigned: true };
/** The number of metadata version 4, in which a Union still had a NULL bitmap. */
export const OLDEST_VERSION = 3;

function typeOf(typeId: number, table: FlatTable | undefined): IpcType {
  if (!table) return { typeId };
  switch (typeId) {
    case TypeId.Int:
      return { typeId, bitWidth: table.number(0, 4), isSigned: table.number(1, 1) !== 0 };
    case TypeId.Float:
      return { typeId, precision: table.number(0, 2) };
    case TypeId.Decimal:
      return { typeId, precision: table.number(0, 4), scale: table.number(1, 4), bitWidth: table.number(2, 4, 128) };
    case TypeId.Date:
    case TypeId.Duration:
      return { typeId, unit: table.number(0, 2, 1) };
    case TypeId.Time:
      return { typeId, unit: table.number(0, 2, 1), bitWidth: table.number(1, 4, 32) };
    case TypeId.Timestamp:
      return { typeId, unit: table.number(0, 2), timezone: table.text(1) };
    case TypeId.Interval:
      return { typeId, unit: table.number(0, 2) };
    case TypeId.FixedSizeBinary:
      return { typeId, byteWidth: table.number(0, 4) };
    case TypeId.FixedSizeList:
      return { typeId, listSize: table.number(0, 4) };
    default:
      return { typeId };
  }
}

/** The extent of the type itself, without its children. */
export function extentOf({ typeId }: ArrowType): Extent {
  const views = Number(typeId === TypeId.Utf8View || typeId === TypeId.BinaryView);
  return { nodes: 1, buffers: BUFFER_COUNTS[typeId], views };
}

export function addExtents(left: Extent, right: Extent): Extent {
  return { nodes: left.nodes + right.nodes, buffers: left.buffers + right.buffers, views: left.views + right.views };
}

function fieldOf(field: FlatTable, version: number, depth: number): IpcField {
  checkNestingDepth(depth);
  const name = field.text(Field.Name);
  const details = field.table(Field.Type);
  const extension = field
    .tables(Field.Metadata)
    .find((pair) => pair.text(0) === EXTENSION_KEY)
    ?.text(1);
  const children = field.tables(Field.Children).map((child) => fieldOf(child, version, depth + 1));
  const type = { ...typeOf(field.number(Field.TypeId, 1), details), children, extension };
  const encoding = field.table(Field.Dictionary);
  if (encoding) {
    const declared = encoding.table(Dictionary.Indices);
    const indices = declared ? typeOf(TypeId.Int, declared) : INT32;
    const dictionaryId = encoding.number(Dictionary.Id, 8);
    return { name, type: { typeId: TypeId.Dictionary, indices, dictionary: type }, dictionaryId, ...extentOf(indices) };
  }
  const own = extentOf(type);
  if (!(own.buffers >= 0)) throw damagedMetadata();
  const unionBuffers =
    type.typeId === TypeId.Union ? (details?.number(0, 2) ?? 0) + Number(version === OLDEST_VERSION) : 0;
  return { name, type, ...children.reduce(addExtents, { ...own, buffers: own.buffers + unionBuffers }) };
}

export function fieldsOf(schema: FlatTable, version: number): IpcField[] {
  return schema.tables(1).map((field) => fieldOf(field, version, 0));
}
