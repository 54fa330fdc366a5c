// Inferred nested types widen part by part, as columns do. A struct also gains the fields that it lacked.

import { canLose, firstLoss, widerType } from '../expr/lossless.js';
import type { DataColumn, GivenColumn } from '../io/data-column.js';
import type { Pacer } from '../io/files/pacer.js';
import { type ChunkTest, holdsValues, someChunk } from '../io/survey-column.js';
import { RowsetReader } from '../storage/rows-reader.js';
import { entriesOf, type RowsetEntry } from '../storage/rowset.js';
import { storedColumns } from '../storage/schema.js';
import type { TableVersion } from '../storage/table-version.js';
import { fieldPosition, structOf, withPartTypes } from '../types/nested-type.js';
import {
  type Column,
  hasFieldNames,
  isNested,
  isStruct,
  type SqlType,
  type StructType,
  sameType,
  VARCHAR,
} from '../types/sql-type.js';
import { MAX_CHUNK_ROWS } from '../wasm/chunk.js';
import { unpackLists } from '../wasm/lists.js';
import { Scratch } from '../wasm/scratch.js';
import { fieldAt } from '../wasm/structs.js';
import type { Engine } from './engine.js';

/** The name of a field, or nothing for the elements. */
type Step = string | undefined;

function partOf(type: SqlType | undefined, step: Step): SqlType | undefined {
  if (!type || !isNested(type)) return undefined;
  if (step === undefined) return isStruct(type) ? undefined : type.element;
  return isStruct(type) ? type.fields[fieldPosition(type, step)]?.type : undefined;
}

/** The same test, of the values at a path. */
function testAt(path: readonly Step[], test: ChunkTest): ChunkTest {
  return path.reduceRight(
    (inner: ChunkTest, step): ChunkTest =>
      (values, count, scratch) => {
        if (step !== undefined)
          return inner(fieldAt(values, fieldPosition(values.type as StructType, step), count, scratch), count, scratch);
        const { elements, elementCount } = unpackLists(values, count, scratch);
        return elementCount > 0 && inner(elements, elementCount, scratch);
      },
    test,
  );
}

async function someStored(
  table: TableVersion,
  position: number,
  { heap, store }: Pick<Engine, 'heap' | 'store'>,
  pacer: Pacer,
  test: ChunkTest,
): Promise<boolean> {
  const [column] = storedColumns(table.schema, [position]);
  const arena = heap.createArena(0);
  const scratch = new Scratch(heap, arena);
  const someIn = async ({ rowset, deletes }: RowsetEntry): Promise<boolean> => {
    for (const reader = new RowsetReader(heap, rowset, deletes); !reader.isDone; await pacer.untilReady()) {
      scratch.reset();
      const rows = reader.read(scratch, MAX_CHUNK_ROWS);
      if (rows && test(rows.read(column), rows.count, scratch)) return true;
    }
    return false;
  };
  try {
    for (const entry of entriesOf(table.tablets)) {
      const read = { entries: [entry], columns: [column] };
      if (await (store?.whileLoaded([read], () => someIn(entry)) ?? someIn(entry))) return true;
    }
    return false;
  } finally {
    heap.free(arena);
  }
}

/** The type that a nested column needs for these values. It is its own if they fit, or if no wider one helps. */
export function widenedNested(
  table: TableVersion,
  position: number,
  given: GivenColumn,
  engine: Pick<Engine, 'heap' | 'store'>,
  pacer: Pacer,
): Promise<SqlType> {
  const { type } = table.schema.columns[position];
  const ownType = given.ownType ? given.ownType() : given.typedFor(undefined).type;
  const column: DataColumn = given.typedFor(type);

  async function widen(held: SqlType, path: readonly Step[]): Promise<SqlType> {
    const entering = path.reduce(partOf, column.type);
    if (!entering) return held;
    const own = path.reduce(partOf, ownType) ?? entering;
    if (!isNested(held)) {
      // A part that has held only NULL is a VARCHAR meanwhile.
      if (sameType(held, VARCHAR))
        return sameType(own, held) || (await someStored(table, position, engine, pacer, testAt(path, holdsValues)))
          ? held
          : own;
      const loses = testAt(path, (values, count, scratch) => firstLoss(values, held, count, scratch) >= 0);
      const mustWiden = canLose(entering, held) && (await someChunk(column, engine.heap, pacer, loses));
      return (mustWiden && widerType(held, own)) || held;
    }
    if (!isStruct(held)) return withPartTypes(held, [await widen(held.element, [...path, undefined])]);
    const fields: Column[] = [];
    for (const { name, type: part } of held.fields) fields.push({ name, type: await widen(part, [...path, name]) });
    const added = hasFieldNames(entering) ? entering.fields.filter(({ name }) => !partOf(held, name)) : [];
    return hasFieldNames(held) ? structOf([...fields, ...added]) : held;
  }
  return widen(type, []);
}
