import { Expander } from '../../io/compression/expander.js';
import { columnOfSet } from '../../io/files/file-set.js';
import { NamedFile } from '../../io/files/source.js';
import { ColumnCursor } from '../../io/parquet/column-cursor.js';
import type { Arrival, GroupContext, Reading } from '../../io/parquet/reading.js';
import type { QueryContext } from '../../pipeline/query-context.js';
import { RowBuffer } from '../../storage/row-buffer.js';
import { Chunk, MAX_CHUNK_ROWS } from '../../wasm/chunk.js';
import type { Pointer } from '../../wasm/heap.js';
import { Scratch } from '../../wasm/scratch.js';
import { Selection } from '../../wasm/selection.js';
import type { Vector } from '../../wasm/vector.js';
import type { MorselReader } from '../scan/scan-operator.js';
import type { Feeder } from './feeder.js';
import type { Morsel } from './morsel.js';
import { type ParquetScanSpec, type Stage, stagesOf } from './parquet-spec.js';
import { type RowTest, rowTestOf } from './row-tests.js';
import { Request, type ScanColumn, type SharedFile, Ticket, TicketState, type Tickets } from './tickets.js';

export interface ReaderCounters {
  rowsRead: number;
  pagesDecoded: number;
}

/** Each operator pays for a chunk however few rows it has, so chunks that keep less than this share are joined. */
const SPARSE_SHARE = 1 / 8;
/** The rows of at most this many chunks wait, so that a LIMIT or a stream does not wait long for them. */
const MAX_JOINED_CHUNKS = 32;

/** A morsel in the hands of its driver. A column gets its cursor when a row first needs it. */
interface OpenMorsel {
  readonly morsel: Morsel;
  readonly file: SharedFile;
  readonly columns: readonly ScanColumn[];
  readonly ticket: Pointer;
  readonly context: GroupContext;
  readonly cursors: (ColumnCursor | undefined)[];
  /** Marks the stages that a row has reached. */
  readonly openStages: boolean[];
}

/** One driver's part of a Parquet scan: it draws row groups, and decodes and tests their rows. */
export class GroupReader implements MorselReader {
  isDone = false;
  morsel?: number;
  private awaited?: Arrival;
  private isClosed = false;
  private readonly steps: Generator<Chunk | Arrival | undefined, void>;
  private readonly stages: readonly (Stage & { readonly rowTest?: RowTest })[];
  private readonly expander: Expander;
  /** A chunk may take several reads, so it cannot live in the operator's scratch space. */
  private readonly scratch: Scratch;
  /** The rows of sparse chunks of the current morsel, and how many chunks have been read since the first of them. */
  private readonly sparseRows: RowBuffer;
  private chunksWaited = 0;

  /** The calling thread has the `feeder`, which hears of no wake-up unless there are workers. */
  constructor(
    private readonly spec: ParquetScanSpec,
    private readonly tickets: Tickets,
    private readonly query: QueryContext,
    private readonly counters: ReaderCounters,
    private readonly feeder?: Feeder,
  ) {
    const { keySets } = tickets;
    this.stages = stagesOf(spec).map((stage) => ({ ...stage, rowTest: rowTestOf(stage, spec, keySets, query) }));
    this.expander = new Expander(query.heap, query.arena);
    this.scratch = new Scratch(query.heap, query.arena);
    this.sparseRows = new RowBuffer(query.heap, query.arena);
    this.steps = this.readAll();
  }

  get isReady(): boolean {
    return !this.awaited || this.awaited() || this.tickets.hasFailed;
  }

  read(): Chunk | undefined {
    if (this.tickets.hasFailed) throw this.feeder?.failure?.error ?? this.tickets.failure;
    const { value, done = false } = this.steps.next();
    this.isDone = done;
    this.awaited = typeof value === 'function' ? value : undefined;
    return value instanceof Chunk ? value : undefined;
  }

  close(): void {
    this.isClosed = true;
    this.tickets.closeReader();
    this.scratch.release();
    this.sparseRows.free();
    this.expander.scratch.release();
  }

  private *readAll(): Generator<Chunk | Arrival | undefined, void> {
    const { tickets, spec } = this;
    for (let number = tickets.draw(); number < tickets.count; number = tickets.draw()) {
      const ticket = tickets.at(number);
      // The number is shown before the wait, or a gather would hold up the drivers that the feeder is waiting for.
      this.morsel = spec.cutoff?.isBackward ? tickets.count - 1 - number : number;
      yield () => tickets.stateOf(ticket) !== TicketState.Waiting;
      if (tickets.stateOf(ticket) === TicketState.Loaded) yield* this.readMorsel(ticket);
    }
  }

  private *readMorsel(ticket: Pointer): Generator<Chunk | Arrival | undefined, void> {
    const { heap, settings } = this.query;
    const { sparseRows } = this;
    const morsel = this.tickets.morselOf(ticket);
    const file = this.tickets.fileOf(morsel);
    const open: OpenMorsel = {
      morsel,
      file,
      columns: this.tickets.columnsOf(file),
      ticket,
      context: this.contextOf(file, ticket),
      cursors: [],
      openStages: [],
    };
    const maxRows = Math.min(settings.chunk_rows, MAX_CHUNK_ROWS, morsel.maxChunkRows);
    for (const { start, end } of morsel.rows) {
      for (let first = start; first < end; first += maxRows) {
        const count = Math.min(maxRows, end - first);
        const chunk = yield* this.readChunk(open, first, count);
        this.counters.rowsRead += count;
        heap.set(ticket + Ticket.rowsDone, first + count);
        if (this.feeder && this.query.caller.onProgress) this.feeder.poll();
        // A top-N must see its rows at once, since they tighten the cutoff for the next chunk.
        const isSparse = !chunk || (chunk.rowCount < count * SPARSE_SHARE && !this.spec.cutoff);
        if (chunk && isSparse) sparseRows.append(chunk);
        if (sparseRows.rowCount > 0) {
          const isFull = sparseRows.rowCount > maxRows * (1 - SPARSE_SHARE);
          if (!isSparse || isFull || ++this.chunksWaited === MAX_JOINED_CHUNKS) yield* this.giveSparseRows();
        }
        yield isSparse ? undefined : chunk;
      }
    }
    if (sparseRows.rowCount > 0) yield* this.giveSparseRows();
    yield () => open.cursors.every((cursor) => cursor?.isSettled !== false);
    heap.free(open.context.arena);
    heap.atomicSet(ticket + Ticket.state, TicketState.Done);
    this.signal();
  }

  private *giveSparseRows(): Generator<Chunk, void> {
    yield this.sparseRows.view(this.scratch);
    this.sparseRows.clear();
    this.chunksWaited = 0;
  }

  /**
   * Gives the rows that pass every stage. Once there are none, the columns of the later stages stay undecoded. The loops
   * count, since iterators in a generator are slow until they are compiled, and slow to compile.
   */
  private *readChunk(open: OpenMorsel, first: number, count: number): Reading<Chunk | undefined> {
    const { scratch, stages } = this;
    const { file, context, cursors } = open;
    const vectors: Vector[] = [];
    let passing: Selection | undefined;
    scratch.reset();
    for (let number = 0; number < stages.length; number++) {
      const { columns, rowTest } = stages[number];
      if (rowTest && !rowTest.isDue()) continue;
      if (!open.openStages[number]) this.openStage(open, number);
      const selected: Vector[] = [];
      for (let at = 0; at < columns.length; at++) {
        const column = columns[at];
        if (!vectors[column]) {
          const own = cursors[column] && (yield* cursors[column].read(first, count, scratch));
          vectors[column] = columnOfSet(own, file.texts[column], open.columns[column], count, scratch, context.source);
        }
        selected[column] = passing ? vectors[column].select(passing) : vectors[column];
      }
      const chunk = new Chunk(selected, passing?.count ?? count);
      if (!rowTest) return chunk;
      const rows = rowTest.select(chunk, scratch);
      if (rows?.count === 0) break;
      if (rows) passing = passing ? new Selection(rows.pick(passing.indices, 4), rows.count, scratch) : rows;
    }
    return undefined;
  }

  /** All the stage's cursors ask for their bytes before any waits. */
  private openStage({ morsel, columns, ticket, context, cursors, openStages }: OpenMorsel, number: number): void {
    openStages[number] = true;
    this.query.heap.set(ticket + Ticket.stagesReached, openStages.length);
    for (const at of this.stages[number].columns) {
      const { column } = columns[at];
      if (column)
        cursors[at] ??= new ColumnCursor(
          { column, chunks: morsel.chunks[at] },
          morsel.rowCount,
          morsel.windowBytes,
          context,
        );
    }
  }

  private contextOf({ name, size }: SharedFile, ticket: Pointer): GroupContext {
    const { query, expander, counters } = this;
    return {
      source: new NamedFile(name),
      fileSize: size,
      arena: query.heap.get(ticket + Ticket.arena),
      expander,
      counters,
      fetch: (start, length, target) => {
        const request = this.tickets.request(ticket, start, length, target);
        this.signal();
        return () => query.heap.atomicGet(request + Request.hasArrived) !== 0;
      },
      waitFor: (work) => this.arrivalOf(work),
    };
  }

  private arrivalOf(work: Promise<void>): Arrival {
    let arrival: Arrival = () => false;
    const settle = (outcome: Arrival): void => {
      arrival = outcome;
      if (!this.isClosed) this.query.wake();
    };
    work.then(
      () => settle(() => true),
      (error: unknown) =>
        settle(() => {
          throw error;
        }),
    );
    return () => arrival();
  }

  private signal(): void {
    if (this.feeder) this.feeder.poll();
    else this.query.wake();
  }
}
