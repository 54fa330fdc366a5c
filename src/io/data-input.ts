import { foldName } from '../storage/schema.js';
import { MorselError } from '../types/errors.js';
import type { Column, SqlType } from '../types/sql-type.js';
import type { ChunkReader, Input, ReadRequest } from '../wasm/chunk-reader.js';
import type { Heap } from '../wasm/heap.js';
import { arrowColumn } from './arrow/arrow-column.js';
import {
  type ArrowBatches,
  type ArrowVector,
  arrowBatchesOf,
  arrowVectorOf,
  typeOfField,
} from './arrow/arrow-shapes.js';
import { refusingLosses, refusingNulls } from './checked-column.js';
import { ColumnReader } from './column-reader.js';
import type { DataColumn, GivenColumn, GivenTable, Target } from './data-column.js';
import { Pacer } from './files/pacer.js';
import { classOf } from './js-values.js';
import { FieldFinder } from './rows/fields.js';
import { ROWS_PER_STEP, transpose } from './rows/transpose.js';
import { givenRowsOf, inferenceOf, valuesColumn } from './rows/values-column.js';

/** Choosing a type may read every value, so the last choice is kept. */
function givenColumn(name: string, choose: GivenColumn['typedFor'], isGiven?: Uint8Array): GivenColumn {
  let last: { readonly target?: SqlType; readonly column: DataColumn } | undefined;
  const typedFor = (target: SqlType | undefined): DataColumn => {
    if (!last || last.target !== target) last = { target, column: choose(target) };
    return last.column;
  };
  return { name, isGiven, typedFor };
}

function fromVector(name: string, vector: ArrowVector): GivenColumn {
  return givenColumn(name, (target) => arrowColumn(name, vector, target));
}

function fromValues(name: string, values: readonly unknown[]): GivenColumn {
  const column = givenColumn(name, (target) => valuesColumn(name, values, target), givenRowsOf(values));
  return { ...column, ownType: () => inferenceOf(name, values).commonForm()?.type };
}

function fromArrow({ schema, batches }: ArrowBatches): GivenTable {
  const columns = schema.fields.map((field, index) =>
    fromVector(field.name ?? '', {
      type: typeOfField(field),
      data: batches.map((batch) => batch.data.children[index]),
    }),
  );
  return { columns, rowCount: batches.reduce((rows, { data }) => rows + data.length, 0) };
}

async function fromObjects(rows: readonly unknown[], targets: readonly Target[], pacer: Pacer): Promise<GivenTable> {
  const columns: GivenColumn[] = [];
  const names = targets.map(({ name }) => name);
  for (const [name, values] of await transpose(rows, names, pacer)) {
    if (rows.length > ROWS_PER_STEP) await pacer.untilReady();
    columns.push(fromValues(name, values));
  }
  return { columns, rowCount: rows.length };
}

/** The fields of an object of columns. A column that is undefined is left out. */
function columnsIn(data: object): [name: string, values: unknown][] {
  const { listed, getters } = new FieldFinder().fieldsOf(data);
  return (listed.length > 0 ? listed : getters)
    .map((name): [string, unknown] => [name, Reflect.get(data, name)])
    .filter(([, values]) => values !== undefined);
}

/** The reader of IPC brings the codecs with it, and so loads on first use. */
async function fromIpc(bytes: Uint8Array, heap: Heap): Promise<GivenTable> {
  const { readIpc } = await import('./arrow/read-ipc.js');
  return fromArrow(await readIpc(bytes, heap));
}

/** An object whose values are all arrays or vectors is one of columns, and any other is a row. */
export function isRow(data: unknown): boolean {
  const kind = classOf(data);
  if (kind !== 'Object') return kind === 'Row';
  const isValue = (value: unknown): boolean => value !== undefined && !Array.isArray(value) && !arrowVectorOf(value);
  // Most rows tell by their first field.
  if (Object.getPrototypeOf(data) === Object.prototype) {
    for (const name in data as object) if (isValue(Reflect.get(data as object, name))) return !arrowBatchesOf(data);
    return false;
  }
  return !arrowBatchesOf(data) && !isOldTable(data) && columnsIn(data as object).some(([, value]) => isValue(value));
}

/** Before version 7, apache-arrow's tables had another shape. */
export function isOldTable(data: unknown): data is { serialize(): Uint8Array } {
  const { schema, serialize } = (data ?? {}) as { schema?: unknown; serialize?: unknown };
  return Boolean(schema) && typeof serialize === 'function';
}

function fromColumns(data: object): GivenTable {
  let rowCount: number | undefined;
  const columns = columnsIn(data).map(([name, values]): GivenColumn => {
    if (Array.isArray(values)) {
      rowCount ??= values.length;
      // The copy keeps the values as they were when their type was chosen.
      return fromValues(name, values.slice());
    }
    const vector = arrowVectorOf(values) as ArrowVector;
    rowCount ??= vector.data.reduce((rows, { length }) => rows + length, 0);
    return fromVector(name, vector);
  });
  return { columns, rowCount: rowCount ?? 0 };
}

async function tableOf(data: unknown, heap: Heap, targets: readonly Target[], pacer: Pacer): Promise<GivenTable> {
  // The caller may reuse its array while the rows are read.
  if (Array.isArray(data)) return fromObjects(data.slice(), targets, pacer);
  const kind = classOf(data);
  if (kind === 'Uint8Array') return fromIpc(data as Uint8Array, heap);
  if (kind === 'ArrayBuffer') return fromIpc(new Uint8Array(data as ArrayBuffer), heap);
  const batches = arrowBatchesOf(data);
  if (batches) return fromArrow(batches);
  if (isOldTable(data)) return fromIpc(data.serialize(), heap);
  if (isRow(data)) return fromObjects([data], targets, pacer);
  if (kind === 'Object') return fromColumns(data as object);
  const expected = 'a row, an array of rows, an object of columns, an Arrow Table or RecordBatch, or Arrow IPC bytes';
  throw new MorselError('CONVERSION', `The data must be ${expected}, but is of type ${kind}`);
}

/** What `insert` takes, under its own names, and in types that suit the columns that it goes into. */
export class DataInput implements Input {
  readonly columns: Column[] = [];
  readonly estimatedRows: number;
  /**
   * The positions of the columns that some rows leave out. For each in turn, `open` offers a further column after
   * `columns`: a mark of type `MARK_TYPE`, which is 1 in the rows that give a value and 0 in the others.
   */
  readonly partial: number[] = [];
  private readonly values: DataColumn[] = [];
  private readonly marks: DataColumn[] = [];
  private givenByName?: ReadonlyMap<string, GivenColumn>;

  private constructor(readonly table: GivenTable) {
    this.estimatedRows = table.rowCount;
  }

  /** Reading fails at a value that its target would not keep, and at a NULL for a target with `notNull`. */
  static async of(table: GivenTable, targets: readonly Target[], pacer: Pacer): Promise<DataInput> {
    const input = new DataInput(table);
    const targetsByName = new Map(targets.map((target) => [foldName(target.name), target]));
    for (const given of table.columns) {
      if (table.rowCount > ROWS_PER_STEP) await pacer.untilReady();
      input.add(given, targetsByName.get(foldName(given.name)));
    }
    return input;
  }

  givenFor(name: string): GivenColumn | undefined {
    this.givenByName ??= new Map(this.table.columns.map((given) => [foldName(given.name), given]));
    return this.givenByName.get(foldName(name));
  }

  open(request: ReadRequest): ChunkReader {
    const columns = [...this.values, ...this.marks];
    return new ColumnReader(
      request.columns.map((index) => columns[index].open(request)),
      this.table.rowCount,
    );
  }

  private add({ name, isGiven, typedFor }: GivenColumn, target: Target | undefined): void {
    const { rowCount } = this.table;
    const typed = typedFor(target?.type);
    if (typed.length !== rowCount) {
      const message = `Column "${name}" has a length of ${typed.length}, where ${rowCount} is expected`;
      throw new MorselError('CONVERSION', `${message}: all columns must be equally long`);
    }
    const exact = target ? refusingLosses(typed, target) : typed;
    const marks = isGiven && target && arrowVectorOf(new Int8Array(isGiven.buffer));
    if (marks) {
      this.partial.push(this.columns.length);
      this.marks.push(arrowColumn(name, marks));
    }
    this.columns.push({ name, type: typed.type });
    this.values.push(target?.notNull ? refusingNulls(exact, isGiven) : exact);
  }
}

/** `targets` are the columns of the table, or none for one that is yet to be made. */
export async function openData(
  data: unknown,
  heap: Heap,
  targets: readonly Target[] = [],
  pacer: Pacer = new Pacer(undefined),
): Promise<DataInput> {
  return DataInput.of(await tableOf(data, heap, targets, pacer), targets, pacer);
}
