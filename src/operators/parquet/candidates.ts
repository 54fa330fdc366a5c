import type { FileSet, Member } from '../../io/files/file-set.js';
import { leavesOf, type ParquetColumn } from '../../io/parquet/columns.js';
import type { Condition } from '../../io/parquet/conditions.js';
import type { ParquetInput } from '../../io/parquet/parquet-input.js';
import { sameType } from '../../types/sql-type.js';
import type { Scratch } from '../../wasm/scratch.js';
import type { ScanCutoffSpec } from '../scan/scan-cutoff.js';
import type { ParquetScanSpec } from './parquet-spec.js';

/** Row groups count as ordered if they overlap by less than the first one's range, divided by this. */
const SPAN_PER_OVERLAP = 8n;

/** A file of the set, as one scan sees it. */
export interface ScannedFile {
  readonly member: Member;
  readonly input: ParquetInput;
  /** What it has for each of the scan's columns, if anything. */
  readonly columns: readonly (ParquetColumn | undefined)[];
  /** The same, but only leaves of the set's own type, since the statistics of others are not in the conditions' terms. */
  readonly comparable: readonly (ParquetColumn | undefined)[];
}

/** A row group that may have rows for the scan. */
export interface Candidate {
  readonly file: ScannedFile;
  readonly group: number;
  readonly rowCount: number;
}

export function scannedFile(
  set: FileSet,
  member: Member,
  { columns: read, columnTypes }: ParquetScanSpec,
): ScannedFile {
  const input = member.input as ParquetInput;
  const positions = set.positionsIn(member);
  const columns = read.map((index): ParquetColumn | undefined => input.footer.readable[positions[index]]);
  const comparable = columns.map((own, at) => (own?.isLeaf && sameType(own.type, columnTypes[at]) ? own : undefined));
  return { member, input, columns, comparable };
}

export function groupsOf(file: ScannedFile): Candidate[] {
  const groups = file.input.footer.metadata.row_groups;
  return groups.flatMap(({ num_rows }, group) => (num_rows > 0n ? { file, group, rowCount: Number(num_rows) } : []));
}

/** What the scan's columns take in the row group, uncompressed, if its metadata can be believed. */
export function expandedBytesOf({ file, group }: Candidate): number {
  const chunks = file.input.footer.metadata.row_groups[group].columns;
  return file.columns
    .flatMap((column) => (column ? leavesOf(column) : []))
    .reduce((bytes, { leaf }) => bytes + Number(chunks[leaf]?.meta_data?.total_uncompressed_size), 0);
}

/** Whether the row group's statistics let a row pass all the conditions. */
export function mayPass({ file, group }: Candidate, conditions: readonly Condition[], scratch: Scratch): boolean {
  return conditions.every((condition) => {
    const leaf = file.comparable[condition.column];
    const statistics = leaf && file.input.footer.statistics.ofGroups(leaf, scratch);
    return !statistics || condition.mayHold(statistics[group], leaf);
  });
}

/**
 * Whether nearly all of the first row group's keys come before the second's in a top-N's order, as in a log that is
 * ordered by its time. The first group alone is then likely to set a cutoff that rules the others out.
 */
export function leadsOthers(candidates: readonly Candidate[], cutoff: ScanCutoffSpec, scratch: Scratch): boolean {
  const [first, second] = candidates.slice(0, 2).map(({ file, group }) => {
    const leaf = file.comparable[cutoff.column];
    const { low, high } = (leaf && file.input.footer.statistics.ofGroups(leaf, scratch)?.[group]) ?? {};
    if (low === undefined || high === undefined) return undefined;
    return cutoff.isBackward ? { start: -high, end: -low } : { start: low, end: high };
  });
  return !!first && !!second && (first.end - second.start) * SPAN_PER_OVERLAP < first.end - first.start;
}
