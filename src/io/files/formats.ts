import { MorselError } from '../../types/errors.js';
import { openArrow } from '../arrow/arrow-input.js';
import { loadIpcWriter } from '../arrow/ipc-writer.js';
import { openCsv, reconcileCsv } from '../csv/csv-input.js';
import { openJson, reconcileJson } from '../json/json-input.js';
import { csvWriter } from '../output/csv-writer.js';
import type { StartWriter } from '../output/format-writer.js';
import { jsonWriter } from '../output/json-writer.js';
import type { FileInput, FileRequest } from './file-input.js';

export interface Format {
  /** The format's extensions, any of which can also follow `FORMAT`. */
  readonly names: readonly string[];
  /** Whether types are inferred from text, so that files which disagree on one can be read again as text. */
  readonly isText?: boolean;
  /** A row may lack any column, so a file may too. */
  readonly isSparse?: boolean;
  /** Opening only reads a schema. So several files are opened at once, and only if a statement may read them. */
  readonly opensByFooter?: boolean;
  readonly open: (request: FileRequest) => Promise<FileInput>;
  /** Makes files that it has opened agree on the types that only it can unite. */
  readonly reconcile?: (inputs: readonly FileInput[]) => readonly FileInput[];
  readonly loadWriter: () => Promise<StartWriter>;
}

/** An `import` resolves its path again each time, which takes as long as the rest of opening a known file. */
let openParquet: Format['open'] | undefined;

/** A file whose extension is not here is taken for the first. Each `import` is a chunk of the bundle. */
export const FORMATS: readonly Format[] = [
  { names: ['csv', 'tsv'], isText: true, open: openCsv, reconcile: reconcileCsv, loadWriter: async () => csvWriter },
  {
    names: ['json', 'jsonl', 'ndjson'],
    isText: true,
    isSparse: true,
    open: openJson,
    reconcile: reconcileJson,
    loadWriter: async () => jsonWriter,
  },
  {
    names: ['parquet', 'parq', 'pq'],
    opensByFooter: true,
    open: async (request) => {
      openParquet ??= (await import('../parquet/parquet-input.js')).openParquet;
      return openParquet(request);
    },
    loadWriter: async () => (await import('../parquet/parquet-writer.js')).parquetWriter,
  },
  {
    names: ['arrow', 'arrows', 'feather', 'ipc', 'arrow_file', 'stream'],
    open: openArrow,
    loadWriter: loadIpcWriter,
  },
  {
    names: ['xlsx', 'xlsm'],
    isText: true,
    open: async (request) => (await import('../xlsx/xlsx-input.js')).openXlsx(request),
    reconcile: reconcileCsv,
    loadWriter: async () => {
      throw new MorselError('UNSUPPORTED', 'Writing xlsx is not supported. Write CSV, which spreadsheets open');
    },
  },
];
