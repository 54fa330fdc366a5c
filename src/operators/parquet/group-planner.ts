import type { RowGroup } from 'hyparquet';
import { bloomHashesOf, bloomMayHold } from '../../io/parquet/bloom-filter.js';
import { joinRanges, lengthOf, narrowChunk, planChunk, type Range } from '../../io/parquet/chunk-plan.js';
import type { ColumnPlan } from '../../io/parquet/column-cursor.js';
import { leavesOf } from '../../io/parquet/columns.js';
import type { Condition } from '../../io/parquet/conditions.js';
import { readPageLocations, readPageStatistics } from '../../io/parquet/page-index.js';
import type { Scratch } from '../../wasm/scratch.js';
import type { Candidate } from './candidates.js';

/** A Bloom filter is read only if it is at most this share of the bytes that it may spare. */
const MAX_BLOOM_SHARE = 1 / 2;
const MAX_BLOOM_VALUES = 64;
/**
 * An index or a Bloom filter costs a read of its own. After it has been of no use this many times in a row, it is tried
 * only now and then.
 */
const MAX_FAILURES = 4;
const GROUPS_PER_TRY = 8;

/** How a row group is read. */
export interface GroupPlan {
  readonly rows: readonly Range[];
  /** There is a plan for each of the scan's columns that the file has. */
  readonly columns: readonly (ColumnPlan | undefined)[];
}

class Aid {
  private failures = 0;
  private offers = 0;

  get isWorthTrying(): boolean {
    return this.failures < MAX_FAILURES || this.offers++ % GROUPS_PER_TRY === 0;
  }

  note(hasHelped: boolean): void {
    this.failures = hasHelped ? 0 : this.failures + 1;
  }
}

function rowGroupOf({ file, group }: Candidate): RowGroup {
  return file.input.footer.metadata.row_groups[group];
}

export function bytesOf({ columns }: GroupPlan): number {
  let bytes = 0;
  for (const column of columns) for (const { ranges } of column?.chunks ?? []) bytes += lengthOf(ranges);
  return bytes;
}

/** The plan for all its rows. */
export function planGroup(candidate: Candidate): GroupPlan {
  const { member, input, columns } = candidate.file;
  const group = rowGroupOf(candidate);
  return {
    rows: [{ start: 0, end: candidate.rowCount }],
    columns: columns.map(
      (column) =>
        column && {
          column,
          chunks: leavesOf(column).map((leaf) => planChunk(member.source, input.file.size, group, leaf)),
        },
    ),
  };
}

function intersect(left: readonly Range[], right: readonly Range[]): Range[] {
  const shared: Range[] = [];
  for (let [one, other] = [0, 0]; one < left.length && other < right.length; ) {
    shared.push({
      start: Math.max(left[one].start, right[other].start),
      end: Math.min(left[one].end, right[other].end),
    });
    if (left[one].end < right[other].end) one++;
    else other++;
  }
  return shared.filter(({ start, end }) => start < end);
}

/** Narrows the plans of one scan's row groups by their Bloom filters and page indexes. */
export class GroupPlanner {
  private readonly bloomFilters = new Aid();
  private readonly pageIndexes = new Aid();

  /** `withScratch` lends linear memory, and throws if the query has ended during a read. */
  constructor(private readonly withScratch: <Result>(work: (scratch: Scratch) => Result) => Result) {}

  async narrow(candidate: Candidate, plan: GroupPlan, conditions: readonly Condition[]): Promise<GroupPlan> {
    const usable = conditions.filter(({ column }) => candidate.file.comparable[column]);
    if (usable.length === 0) return plan;
    const [isRuledOut, rows] = await Promise.all([
      this.isRuledOutByBloom(candidate, plan, usable),
      this.rowsByPages(candidate, plan, usable),
    ]);
    if (isRuledOut || rows.length === 0) return { rows: [], columns: [] };
    if (lengthOf(rows) === candidate.rowCount) return plan;
    const columns = plan.columns.map((column) => column && this.narrowColumn(candidate, column, rows));
    return { rows, columns: await Promise.all(columns) };
  }

  private async isRuledOutByBloom(candidate: Candidate, plan: GroupPlan, conditions: Condition[]): Promise<boolean> {
    const { input, comparable } = candidate.file;
    const questions = conditions.flatMap(({ column, values }) => {
      const leaf = comparable[column];
      const chunk = leaf && rowGroupOf(candidate).columns[leaf.leaf].meta_data;
      if (!chunk?.bloom_filter_offset || !leaf || !values || values.length > MAX_BLOOM_VALUES) return [];
      const hashes = this.withScratch((scratch) => bloomHashesOf(leaf, values, scratch));
      return hashes ? { chunk, hashes } : [];
    });
    if (questions.length === 0 || !this.bloomFilters.isWorthTrying) return false;
    const maxBytes = bytesOf(plan) * MAX_BLOOM_SHARE;
    const answers = await Promise.all(
      questions.map(({ chunk, hashes }) => bloomMayHold(input.file, chunk, hashes, maxBytes)),
    );
    this.bloomFilters.note(answers.includes(false));
    return answers.includes(false);
  }

  private async rowsByPages(candidate: Candidate, plan: GroupPlan, conditions: Condition[]): Promise<readonly Range[]> {
    const { columns } = rowGroupOf(candidate);
    const indexed = [...new Set(conditions.map(({ column }) => column))].filter(
      (column) => columns[(plan.columns[column] as ColumnPlan).column.leaf].column_index_offset,
    );
    if (indexed.length === 0 || !this.pageIndexes.isWorthTrying) return plan.rows;
    const byColumn = indexed.map((column) => {
      const own = conditions.filter((condition) => condition.column === column);
      return this.rowsOfColumn(candidate, plan.columns[column] as ColumnPlan, own);
    });
    const rows = (await Promise.all(byColumn)).reduce<readonly Range[]>(
      (left, right) => (right ? intersect(left, right) : left),
      plan.rows,
    );
    this.pageIndexes.note(lengthOf(rows) < candidate.rowCount);
    return rows;
  }

  /** The rows of the pages that may pass, or nothing if the index cannot tell. */
  private async rowsOfColumn(
    candidate: Candidate,
    { column: leaf, chunks: [plan] }: ColumnPlan,
    conditions: readonly Condition[],
  ): Promise<Range[] | undefined> {
    const { file, footer } = candidate.file.input;
    const chunk = rowGroupOf(candidate).columns[leaf.leaf];
    const [pages, raws] = await Promise.all([readPageLocations(file, chunk, plan), readPageStatistics(file, chunk)]);
    if (!pages || raws?.length !== pages.length) return undefined;
    const rows = pages.map(({ firstRow }, at) => ({
      start: firstRow,
      end: pages[at + 1]?.firstRow ?? candidate.rowCount,
    }));
    const rowCounts = rows.map(({ start, end }) => BigInt(end - start));
    const statistics = this.withScratch((scratch) => footer.statistics.ofPages(leaf, raws, rowCounts, scratch));
    return (
      statistics && joinRanges(rows.filter((_, at) => conditions.every((own) => own.mayHold(statistics[at], leaf))))
    );
  }

  /** The rows of a list's pages are known only once they are decoded, so all of a list's pages are read. */
  private async narrowColumn(candidate: Candidate, plan: ColumnPlan, rows: readonly Range[]): Promise<ColumnPlan> {
    const { columns } = rowGroupOf(candidate);
    const chunks = leavesOf(plan.column).map(async ({ leaf, depth }, at) => {
      const pages = depth === 0 && (await readPageLocations(candidate.file.input.file, columns[leaf], plan.chunks[at]));
      return pages ? narrowChunk(plan.chunks[at], pages, rows) : plan.chunks[at];
    });
    return { ...plan, chunks: await Promise.all(chunks) };
  }
}
