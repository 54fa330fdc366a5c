import type { Platform } from '../../types/platform.js';
import type { Column } from '../../types/sql-type.js';
import type { Input } from '../../wasm/chunk-reader.js';
import type { Heap } from '../../wasm/heap.js';
import { surveyColumns } from './column-types.js';
import { CsvReader } from './csv-reader.js';
import { detectLayout } from './layout.js';
import { readOptions } from './options.js';
import { Pacer } from './pacer.js';
import { readSample } from './sample.js';

export interface CsvRequest {
  readonly path: string;
  readonly options: ReadonlyMap<string, string | number | boolean>;
  /** The columns that the fields go to, by position. Without them, names and types are inferred from the whole file. */
  readonly declared?: readonly Column[];
  readonly platform: Pick<Platform, 'openFile'> & Partial<Pick<Platform, 'yieldToHost'>>;
  readonly heap: Heap;
  readonly signal?: AbortSignal;
}

/** Works out how the file is written. It keeps no linear memory and no open file. */
export async function openCsv({ path, options, declared, platform, heap, signal }: CsvRequest): Promise<Input> {
  signal?.throwIfAborted();
  const file = { path, platform, options: readOptions(options) };
  const pacer = new Pacer(signal, platform.yieldToHost);
  const arena = heap.createArena(0);
  try {
    const layout = detectLayout(file, await readSample(file, heap, arena, pacer), declared);
    const { columns, rowCount } = await surveyColumns(file, layout, declared, heap, arena, pacer);
    return {
      columns: columns.map(({ name, type }) => ({ name, type })),
      estimatedRows: rowCount ?? layout.estimatedRows,
      open: (request) => new CsvReader(file, layout, columns, request),
    };
  } finally {
    heap.free(arena);
  }
}
