import type { OptionValue } from '../../sql/ast.js';
import type { Column } from '../../types/sql-type.js';
import type { Input } from '../../wasm/chunk-reader.js';
import type { Heap } from '../../wasm/heap.js';
import type { KeyUse } from './key-use.js';
import type { Pacer } from './pacer.js';
import type { Source } from './source.js';
import type { ColumnSummary } from './summaries.js';

export interface FileRequest {
  readonly source: Source;
  /** The options that are particular to the format, which must refuse any that it does not know. */
  readonly options: ReadonlyMap<string, OptionValue>;
  /** The columns that `COPY` fills. The input must have their names, in any order, but its types are cast afterwards. */
  readonly declared?: readonly Column[];
  /** For `COPY`, a format whose rows name their own columns adds to it each file that it has read through. */
  readonly keyUse?: KeyUse;
  /** Columns to give as VARCHAR, just as they are written, because another of the files has no narrower type for them. */
  readonly textColumns?: ReadonlySet<string>;
  readonly heap: Heap;
  /** Long work goes through it, to share the thread and to be cancelled. */
  readonly pacer: Pacer;
}

export interface FileColumn extends Column {
  /** The column has no value to infer a type from, so the other files decide. */
  readonly isBlank?: boolean;
  /** What it is, such as `a list`, if it cannot be read. Its type is then VARCHAR, and its reader is never asked for it. */
  readonly unsupported?: string;
}

/** One file, opened. It keeps no linear memory and no open file. */
export interface FileInput extends Input {
  readonly columns: readonly FileColumn[];
  /** `column` is a position among the columns that can be read. */
  summaryOf?(column: number): ColumnSummary | undefined;
}
