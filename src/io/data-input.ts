import { MorselError } from '../types/errors.js';
import type { Column, SqlType } from '../types/sql-type.js';
import type { Input } from '../wasm/chunk-reader.js';
import { arrowColumn } from './arrow/arrow-column.js';
import { type ArrowBatches, arrowBatchesOf, arrowVectorOf } from './arrow/arrow-shapes.js';
import { readIpc } from './arrow/read-ipc.js';
import { ColumnReader } from './column-reader.js';
import type { DataColumn, DataTable } from './data-column.js';
import { Pacer } from './files/pacer.js';
import { classOf } from './js-values.js';
import { ROWS_PER_STEP, transpose } from './rows/transpose.js';
import { valuesColumn } from './rows/values-column.js';

/** The type of the column that data of this name goes into, if there is one. */
type TargetOf = (name: string) => SqlType | undefined;

function fromArrow({ schema, batches }: ArrowBatches, targetOf: TargetOf): DataTable {
  const columns = schema.fields.map(({ name, type }, index) => {
    const data = batches.map((batch) => batch.data.children[index]);
    return arrowColumn(name ?? '', { type, data }, targetOf(name ?? ''));
  });
  return { columns, rowCount: batches.reduce((rows, { data }) => rows + data.length, 0) };
}

async function fromObjects(rows: readonly unknown[], targetOf: TargetOf, pacer: Pacer): Promise<DataTable> {
  const columns: DataColumn[] = [];
  for (const [name, values] of await transpose(rows, pacer)) {
    if (rows.length > ROWS_PER_STEP) await pacer.untilReady();
    columns.push(valuesColumn(name, values, targetOf(name)));
  }
  return { columns, rowCount: rows.length };
}

function fromColumns(data: object, targetOf: TargetOf): DataTable {
  const columns = Object.entries(data).map(([name, values]: [string, unknown]): DataColumn => {
    // The copy keeps the values as they were when their type was chosen.
    if (Array.isArray(values)) return valuesColumn(name, values.slice(), targetOf(name));
    const vector = arrowVectorOf(values);
    if (vector) return arrowColumn(name, vector, targetOf(name));
    const expected = 'an array, a typed array or an Arrow vector';
    throw new MorselError('CONVERSION', `Column "${name}" must be ${expected}, but is of type ${classOf(values)}`);
  });
  return { columns, rowCount: columns[0]?.length ?? 0 };
}

async function tableOf(data: unknown, targetOf: TargetOf, pacer: Pacer): Promise<DataTable> {
  // The caller may reuse its array while the rows are read.
  if (Array.isArray(data)) return fromObjects(data.slice(), targetOf, pacer);
  const kind = classOf(data);
  if (kind === 'Uint8Array') return fromArrow(await readIpc(data as Uint8Array), targetOf);
  if (kind === 'ArrayBuffer') return fromArrow(await readIpc(new Uint8Array(data as ArrayBuffer)), targetOf);
  const batches = arrowBatchesOf(data);
  if (batches) return fromArrow(batches, targetOf);
  // Before version 7, apache-arrow's tables had another shape.
  const old = data as { schema?: unknown; serialize?: () => Uint8Array } | undefined;
  if (old?.schema && typeof old.serialize === 'function') return fromArrow(await readIpc(old.serialize()), targetOf);
  if (kind === 'Object') return fromColumns(data as object, targetOf);
  const expected = 'an Arrow Table or RecordBatch, Arrow IPC bytes, an array of objects or an object of columns';
  throw new MorselError('CONVERSION', `The data must be ${expected}, but is of type ${kind}`);
}

/**
 * What `insert` takes, under its own names. `declared` are the columns that it goes into. They only guide the choice of
 * types that lose nothing: the caller still casts.
 */
export async function openData(
  data: unknown,
  declared: readonly Column[] = [],
  pacer: Pacer = new Pacer(undefined),
): Promise<Input> {
  const targets = new Map(declared.map(({ name, type }) => [name.toLowerCase(), type]));
  const { columns, rowCount } = await tableOf(data, (name) => targets.get(name.toLowerCase()), pacer);
  const uneven = columns.find(({ length }) => length !== rowCount);
  if (uneven) {
    const message = `Column "${uneven.name}" has a length of ${uneven.length}, where ${rowCount} is expected`;
    throw new MorselError('CONVERSION', `${message}: all columns must be equally long`);
  }
  return {
    columns: columns.map(({ name, type }) => ({ name, type })),
    estimatedRows: rowCount,
    open: (request) =>
      new ColumnReader(
        request.columns.map((index) => columns[index].open(request)),
        rowCount,
      ),
  };
}
