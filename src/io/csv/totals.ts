import { DOUBLE, isNumeric } from '../../types/sql-type.js';
import { MAX_CHUNK_ROWS } from '../../wasm/chunk.js';
import type { Pointer } from '../../wasm/heap.js';
import { Scratch } from '../../wasm/scratch.js';
import type { FlatVector } from '../../wasm/vector.js';
import type { Pacer } from '../files/pacer.js';
import { ColumnConverter } from '../text/column-converter.js';
import type { SurveyedColumn } from '../text/column-types.js';
import { orThrow } from '../text/faults.js';
import { storeWords } from '../text/notation.js';
import type { CsvRecords } from './csv-records.js';
import { LABEL_COLUMNS, namesTotal } from './labels.js';

/** A row that is named as a total, or that lacks a name where a total would have its label. */
export interface Labelled {
  readonly line: number;
  readonly fields: readonly string[];
  readonly text: string;
  readonly labelColumn: number;
  /** Whether the row's numbers are the sums of other rows: of all the others, or of the rows since an earlier total. */
  addsUp?: 'all' | 'some';
}

/** A sum of rounded numbers may miss the total by this part of it. */
const MAX_ROUNDING = 0.002;
/** A total closes the groups that at most this many subtotals have closed. */
const MAX_GROUPS = 64;
export const MAX_LABELLED = 20_000;

/** For each column of numbers, its sum up to some row. */
interface Sums {
  readonly values: number[];
  rowCount: number;
}

function isSumOf(total: number, written: string, sum: number, rowCount: number): boolean {
  const unit = 10 ** -(/[.,](\d+)\D*$/.exec(written)?.[1].length ?? 0);
  const rounding = Math.min(((rowCount + 1) * unit) / 2, Math.abs(total) * MAX_ROUNDING);
  return Math.abs(total - sum) <= rounding + Math.abs(total) * 1e-9;
}

/** Without a label only the digits speak for a total, and 3 follows 1 and 2 in many a table. */
function isByChance(sums: readonly string[], rowCount: number): boolean {
  const digits = sums.map((sum) => sum.replace(/\D/g, '').replace(/^0+|0+$/g, '')).join('').length;
  return rowCount < 2 || digits < (rowCount > 2 ? 2 : 4);
}

/** Adds up a file's columns, and compares each row that is named as a total with the rows above it. */
class Adder {
  readonly found: Labelled[] = [];
  private readonly sums: Sums;
  /** The sums at the start, and at each total. */
  private readonly marks: Sums[];
  private firstValues?: readonly number[];

  /** `columns` has the positions of the numbers. */
  constructor(private readonly columns: readonly number[]) {
    this.sums = { values: columns.map(() => 0), rowCount: 0 };
    this.marks = [structuredClone(this.sums)];
  }

  add(values: readonly number[], rowCount: number): void {
    for (const [index, value] of values.entries()) this.sums.values[index] += value;
    this.sums.rowCount += rowCount;
  }

  addLabelled(row: Labelled, values: readonly number[]): void {
    const { marks } = this;
    const since = marks.findIndex((mark) => this.matches(row, values, mark));
    if (this.sums.rowCount === 0) this.firstValues = values;
    // Where they are that many, they are a category of the data, and only the latest matter.
    if (this.found.push(row) > 2 * MAX_LABELLED) this.found.splice(1, MAX_LABELLED);
    if (since < 0) {
      this.add(values, 1);
      return;
    }
    row.addsUp = since === 0 ? 'all' : 'some';
    if (marks.push(structuredClone(this.sums)) > MAX_GROUPS) marks.splice(1, 1);
  }

  /** A total may also be the first row. */
  finish(): Labelled[] {
    const { firstValues, found } = this;
    const mark = firstValues && { values: [...firstValues], rowCount: 1 };
    if (mark && this.sums.rowCount > 2 && this.matches(found[0], mark.values, mark)) found[0].addsUp = 'all';
    return found;
  }

  /** Some columns of a total may hold averages, and one of many small numbers may match by chance. */
  private matches({ fields, labelColumn }: Labelled, values: readonly number[], mark: Sums): boolean {
    const { columns, sums } = this;
    const rowCount = sums.rowCount - mark.rowCount;
    // Numbers before the label, such as a rank, count only if there are none after it.
    const from = columns[columns.length - 1] > labelColumn ? labelColumn : -1;
    const filled = [...columns.keys()].filter((index) => columns[index] > from && values[index] !== 0);
    const equal = filled.filter((index) =>
      isSumOf(values[index], fields[columns[index]], sums.values[index] - mark.values[index], rowCount),
    );
    if (
      !namesTotal(fields[labelColumn]) &&
      isByChance(
        equal.map((index) => fields[columns[index]]),
        rowCount,
      )
    )
      return false;
    if (equal.length === 0 || rowCount === 1) return equal.length > 0 && equal.length === filled.length;
    return (
      equal.length * 2 >= filled.length || equal.some((index) => fields[columns[index]].replace(/\D/g, '').length > 2)
    );
  }
}

export interface LabelSearch {
  readonly columns: readonly SurveyedColumn[];
  /** The rows that have one of these as the first or last word of a field are looked at. */
  readonly words: readonly string[];
  /** This row, which has no label, is wanted too. */
  readonly unlabelled?: Pick<Labelled, 'line' | 'labelColumn'>;
  /** Hears of those rows, and says whether one is to be passed over. */
  readonly skips: (line: number, fields: readonly string[], text: () => string) => boolean;
}

/** Reads a file through for its rows that are named as totals, and closes the records. */
export async function findTotals(
  records: CsvRecords,
  search: LabelSearch,
  storage: Scratch,
  pacer: Pacer,
): Promise<Labelled[]> {
  const { heap } = storage;
  const { unlabelled } = search;
  const scratch = new Scratch(heap, storage.owner);
  const positions = [...search.columns.keys()];
  const numeric = positions.filter((column) => isNumeric(search.columns[column].type));
  // A label may stand in a column that is declared as one of numbers.
  const labelled = positions.filter((column) => column < LABEL_COLUMNS);
  const converters = numeric.map(
    (column) => new ColumnConverter({ ...search.columns[column], type: DOUBLE }, true, storage),
  );
  const words = storeWords(search.words, storage);
  const adder = new Adder(numeric);

  function rowsToLookAt(texts: readonly FlatVector[], count: number): number[] {
    const list: Pointer = scratch.allocate(count * 4);
    const rows = labelled.flatMap((column) => {
      const found = heap.kernels.findLabelled(words, texts[column].data, texts[column].validity, count, list);
      return [...heap.u32.subarray(list >>> 2, (list >>> 2) + found)];
    });
    const row = unlabelled ? records.rowOn(unlabelled.line) : -1;
    if (row >= 0) rows.push(row);
    return [...new Set(rows)].sort((left, right) => left - right);
  }

  function addBatch(count: number): void {
    const texts = positions.map((column) => records.column(column, scratch));
    const vectors = numeric.map(
      (column, index) => converters[index].convert(texts[column], count, scratch, true).vector,
    );
    const sumsOf = (first: number, end: number): number[] =>
      vectors.map(({ data, validity }) => heap.kernels.sumRange(data, validity, first, end));
    let next = 0;
    for (const row of rowsToLookAt(texts, count)) {
      const [line, fields] = [records.lineOf(row), records.fieldsOf(row)];
      const labelColumn =
        line === unlabelled?.line ? unlabelled.labelColumn : fields.slice(0, LABEL_COLUMNS).findIndex(namesTotal);
      const isSkipped = search.skips(line, fields, () => records.textOf(row));
      if (!isSkipped && labelColumn < 0) continue;
      adder.add(sumsOf(next, row), row - next);
      if (!isSkipped) adder.addLabelled({ line, fields, text: records.textOf(row), labelColumn }, sumsOf(row, row + 1));
      next = row + 1;
    }
    adder.add(sumsOf(next, count), count - next);
  }

  try {
    while (!records.isDone) {
      await pacer.untilReady(records);
      scratch.reset();
      const count = orThrow(records.read(scratch, MAX_CHUNK_ROWS));
      if (count > 0) addBatch(count);
    }
  } finally {
    records.pieces.close();
  }
  return adder.finish();
}
