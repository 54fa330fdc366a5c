import { MorselError } from '../../types/errors.js';
import { type SqlType, TIMESTAMP, VARCHAR } from '../../types/sql-type.js';
import { MAX_CHUNK_ROWS } from '../../wasm/chunk.js';
import { Scratch } from '../../wasm/scratch.js';
import type { FileInput, FileRequest } from '../files/file-input.js';
import { FileOptions } from '../files/file-options.js';
import { columnDecoderOf, describeType } from './arrow-column.js';
import { DateUnit, TypeId } from './arrow-shapes.js';
import { batchesOf } from './ipc-batches.js';
import { indexIpc } from './ipc-index.js';
import { type IpcColumn, IpcReader, UNREADABLE } from './ipc-reader.js';
import type { IpcField } from './ipc-schema.js';

function columnOf({ name, type }: IpcField, position: number, target: SqlType | undefined): IpcColumn {
  const decoder = columnDecoderOf(type, target);
  return {
    name: name || `column${position}`,
    type: decoder?.type ?? VARCHAR,
    decoder,
    isBlank: !decoder || type.typeId === TypeId.Null,
    unsupported: decoder ? undefined : `of the Arrow type ${describeType(type)}`,
  };
}

/** Whether every value of the column is one of its type. */
async function converts(input: FileInput, column: number, { heap, pacer }: FileRequest): Promise<boolean> {
  const arena = heap.createArena(0);
  const scratch = new Scratch(heap, arena);
  const reader = input.open({ heap, arena, columns: [column], wake: pacer.wake });
  try {
    for (; !reader.isDone; scratch.reset()) {
      await pacer.untilReady(reader);
      reader.read(scratch, MAX_CHUNK_ROWS);
    }
    return true;
  } catch (error) {
    if (error instanceof MorselError && error.code === 'CONVERSION') return false;
    throw error;
  } finally {
    reader.close();
    heap.free(arena);
  }
}

/** Reads all the metadata, so a file that is cut off is refused before any row is. */
export async function openArrow(request: FileRequest): Promise<FileInput> {
  const { source, options: given, declared, pacer } = request;
  const options = new FileOptions(given);
  const allowsUnfinished = options.flag('allow_unfinished');
  options.refuseRest('reading Arrow');
  const file = await source.seekable(pacer);
  const index = await indexIpc(source, file, pacer).catch((cause: unknown) => {
    throw source.blame(cause, UNREADABLE);
  });
  if (!index.isWhole && !allowsUnfinished)
    throw source.error(
      'IO',
      'the Arrow stream has no end marker, so it may be cut off. To read it all the same, give allow_unfinished = true',
    );
  if (index.fields.length === 0) throw source.error('IO', 'it has no columns');
  const columns = index.fields.map((field, position) => columnOf(field, position, declared?.[position]?.type));
  const rowCount = index.batches.reduce((rows, batch) => rows + (batch.dictionary ? 0 : batch.rowCount), 0);
  const input: FileInput = {
    columns,
    estimatedRows: rowCount,
    open: (read) => new IpcReader(source, columns, rowCount, batchesOf(file, index, read.columns, pacer), read),
  };
  // The format wants whole days in a Date64, but many writers put any instant there.
  for (const [position, field] of index.fields.entries()) {
    const { typeId, unit } = field.type.dictionary ?? field.type;
    if (typeId === TypeId.Date && unit === DateUnit.Millisecond && !(await converts(input, position, request)))
      columns[position] = columnOf(field, position, TIMESTAMP);
  }
  return input;
}
