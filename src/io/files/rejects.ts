import { BIGINT, type Column, VARCHAR } from '../../types/sql-type.js';
import { Chunk } from '../../wasm/chunk.js';
import type { ChunkReader, ReadRequest } from '../../wasm/chunk-reader.js';
import type { Scratch } from '../../wasm/scratch.js';
import { vectorOf } from '../../wasm/values.js';
import type { RecordsRequest, Reject } from '../text/records.js';
import { FileSet, type Member } from './file-set.js';

const COLUMNS: readonly Column[] = [
  { name: 'file', type: VARCHAR },
  { name: 'line', type: BIGINT },
  { name: 'column_name', type: VARCHAR },
  { name: 'reason', type: VARCHAR },
  { name: 'text', type: VARCHAR },
];

/** Reads a file as a query would, and gives the lines that this leaves out. */
class RejectsReader implements ChunkReader {
  private readonly waiting: Reject[] = [];
  private readonly rows: ChunkReader;

  constructor(
    private readonly member: Member,
    private readonly request: ReadRequest,
  ) {
    const read: ReadRequest & RecordsRequest = {
      ...request,
      columns: [],
      hints: undefined,
      onReject: (reject) => void this.waiting.push(reject),
    };
    this.rows = member.input.open(read);
  }

  get isDone(): boolean {
    return this.waiting.length === 0 && this.rows.isDone;
  }

  get isReady(): boolean {
    return this.waiting.length > 0 || this.rows.isReady;
  }

  read(scratch: Scratch, maxRows: number): Chunk | undefined {
    if (this.waiting.length === 0) this.rows.read(scratch, maxRows);
    const file = this.member.source.name;
    const rows = this.waiting
      .splice(0, maxRows)
      .map(({ line, column, reason, text }) => [file, BigInt(line), column ?? null, reason, text]);
    const vectors = this.request.columns.map((index) =>
      vectorOf(
        scratch,
        COLUMNS[index].type,
        rows.map((row) => row[index]),
      ),
    );
    return rows.length > 0 ? new Chunk(vectors, rows.length) : undefined;
  }

  close(): void {
    this.rows.close();
  }
}

/** The table of the lines of these text files that give no row. */
export function rejectsOf({ name, members }: FileSet): FileSet {
  const positions = [...COLUMNS.keys()];
  return new FileSet(
    name,
    COLUMNS,
    members.map((member) => ({
      source: member.source,
      input: { columns: COLUMNS, estimatedRows: 1, open: (request) => new RejectsReader(member, request) },
      positions,
      constants: [],
    })),
  );
}
