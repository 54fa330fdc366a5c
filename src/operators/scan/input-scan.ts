import type { OperatorFactory } from '../../pipeline/operator.js';
import { IDLE_READER, type ScanSpec, scanFactory } from './scan-operator.js';

/** Reads a file or JavaScript data on the calling thread. */
export interface InputScanSpec extends ScanSpec {
  readonly kind: 'inputScan';
  /** Its position among the caller's inputs. */
  readonly input: number;
  readonly columns: readonly number[];
}

export const inputScanFactory: OperatorFactory<InputScanSpec> = scanFactory<InputScanSpec>({
  extent: (spec, query) => ({ rowCount: query.caller.inputs[spec.input].estimatedRows, readerCount: 1 }),
  open({ input, columns }, { query, index }) {
    if (index > 0) return IDLE_READER;
    const { heap, arena, caller } = query;
    return caller.inputs[input].open({ heap, arena, columns, wake: () => query.wake(), onProgress: caller.onProgress });
  },
});
