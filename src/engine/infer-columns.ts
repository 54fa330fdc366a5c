// The types of the columns that `insert` makes follow the data, for as long as it is called with `create`.

import type { DataInput } from '../io/data-input.js';
import type { Pacer } from '../io/files/pacer.js';
import { hasValues, widenedFor } from '../io/survey-column.js';
import { isUntyped } from '../plan/statements/plan-retype.js';
import type { ColumnSchema, Inference } from '../storage/schema.js';
import type { TableVersion } from '../storage/table-version.js';
import { isNested, type SqlType, sameType } from '../types/sql-type.js';
import type { Heap } from '../wasm/heap.js';
import type { Engine } from './engine.js';

/** For each column of a new table, what its type comes from. */
export async function inferencesOf(input: DataInput, heap: Heap, pacer: Pacer): Promise<Inference[]> {
  const inferences: Inference[] = [];
  for (const given of input.table.columns)
    inferences.push((await hasValues(given.typedFor(undefined), heap, pacer)) ? 'fromValues' : 'fromNulls');
  return inferences;
}

/** The table's columns as the data needs them, if any must change. */
export async function retypedColumns(
  table: TableVersion,
  input: DataInput,
  engine: Engine,
  pacer: Pacer,
): Promise<ColumnSchema[] | undefined> {
  const { heap } = engine;
  let columns: ColumnSchema[] | undefined;
  for (const [position, column] of table.schema.columns.entries()) {
    const given = column.inferred && input.givenFor(column.name);
    if (!given) continue;
    const isFirst = isUntyped(heap, table, position);
    if (isFirst && !(await hasValues(given.typedFor(column.type), heap, pacer))) continue;
    let type: SqlType | undefined;
    if (isFirst) type = given.typedFor(undefined).type;
    else if (!isNested(column.type)) type = await widenedFor(given, column.type, heap, pacer);
    else type = await (await import('./widen-nested.js')).widenedNested(table, position, given, engine, pacer);
    if (!type || (!isFirst && sameType(type, column.type))) continue;
    columns ??= [...table.schema.columns];
    columns[position] = { ...column, type, inferred: 'fromValues' };
  }
  return columns;
}
