import { type SqlType, VARCHAR } from '../../types/sql-type.js';
import type { FileInput, FileRequest } from '../files/file-input.js';
import { FileOptions } from '../files/file-options.js';
import { matchColumns } from '../files/match-columns.js';
import { columnDecoderOf, describeType, withTimesOfDay } from './arrow-column.js';
import { type ArrowBatch, TypeId } from './arrow-shapes.js';
import { hasDate64, hasTimeOfDay } from './date64.js';
import { batchesOf } from './ipc-batches.js';
import { indexIpc } from './ipc-index.js';
import { type IpcColumn, IpcReader } from './ipc-reader.js';
import type { IpcField } from './ipc-schema.js';

const UNREADABLE = 'cannot be read as Arrow IPC';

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

/** Reads all the metadata, so a file that is cut off is refused before any row is. */
export async function openArrow({ source, options: given, declared, pacer, heap }: FileRequest): Promise<FileInput> {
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
  async function* read(positions: readonly number[]): AsyncGenerator<ArrowBatch, void> {
    try {
      yield* batchesOf(file, index, positions, pacer, heap);
    } catch (cause) {
      throw source.blame(cause, UNREADABLE);
    }
  }
  const names = index.fields.map(({ name }) => name);
  const targets = declared && matchColumns(source, names, declared);
  const columns = index.fields.map((field, position) => columnOf(field, position, targets?.[position].type));
  const rowCount = index.batches.reduce((rows, batch) => rows + (batch.dictionary ? 0 : batch.rowCount), 0);
  for (const [position, field] of index.fields.entries()) {
    if (!columns[position].decoder || !hasDate64(field.type)) continue;
    for await (const { data } of read([position])) {
      if (!hasTimeOfDay(data.children[0])) continue;
      columns[position] = columnOf(field, position, withTimesOfDay(columns[position].type));
      break;
    }
  }
  return {
    columns: columns.map((column, position) => ({ ...column, name: targets?.[position].name ?? column.name })),
    estimatedRows: rowCount,
    open: (request) => new IpcReader(source, columns, rowCount, read(request.columns), request),
  };
}
