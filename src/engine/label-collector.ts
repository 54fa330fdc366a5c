import { formatText } from '../expr/text-conversion.js';
import type { ResultConsumer } from '../pipeline/caller.js';
import { checkLabelSizes } from '../types/enum-labels.js';
import { readValues } from '../wasm/values.js';
import type { Output } from './output.js';

/** Takes the distinct texts of a query's one column as the labels of an ENUM, in the order in which they first come. */
export class LabelCollector implements Output {
  readonly isInternal = true;
  readonly labels: Set<string> = new Set();
  private length = 0;

  open(): ResultConsumer {
    return {
      append: ({ columns, rowCount }, scratch) => {
        for (const label of readValues(formatText(columns[0].flat(), rowCount, scratch), rowCount, scratch)) {
          if (typeof label !== 'string' || this.labels.has(label)) continue;
          this.labels.add(label);
          this.length += label.length;
        }
        checkLabelSizes(this.labels.size, this.length);
      },
    };
  }

  rewind(): void {
    this.labels.clear();
    this.length = 0;
  }
}
