import type { Pacer } from '../files/pacer.js';
import type { Survey } from '../text/column-types.js';
import type { RecordsRequest } from '../text/records.js';
import type { DetectedLayout } from './layout.js';
import type { CsvFile } from './options.js';

/** All that is known of a file before its rows are read. */
export interface Table {
  readonly file: CsvFile;
  readonly layout: DetectedLayout;
  readonly survey: Survey;
  /** Whether the rows took more lines than one each. */
  readonly spansLines?: boolean;
  /** Surveys the whole of a stream that has declared columns, and fails if it has a total. */
  readonly checkEnd?: () => Promise<unknown>;
}

export interface SurveyRequest extends RecordsRequest {
  readonly pacer: Pacer;
}
