import { openCsv } from '../csv/csv-input.js';
import type { FileInput, FileRequest } from './file-input.js';

export interface Format {
  /** Its extensions, any of which can also follow `FORMAT`. */
  readonly names: readonly string[];
  /** Its types are inferred from text, so files that disagree on one can be read again as text. */
  readonly isText?: boolean;
  readonly open?: (request: FileRequest) => Promise<FileInput>;
}

/** A file whose extension is not here is taken for the first. */
export const FORMATS: readonly Format[] = [
  { names: ['csv', 'tsv'], isText: true, open: openCsv },
  { names: ['json', 'jsonl', 'ndjson'], isText: true },
  { names: ['parquet', 'parq', 'pq'] },
  { names: ['arrow', 'arrows', 'feather', 'ipc', 'arrow_file'] },
];
