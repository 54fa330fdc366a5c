import type { FileInput } from '../../io/files/file-input.js';
import type { FileSet } from '../../io/files/file-set.js';
import { rowProgress } from '../../io/files/row-progress.js';
import type { Window } from '../../io/parquet/chunk-plan.js';
import type { Condition } from '../../io/parquet/conditions.js';
import { READ_SPARE_BYTES } from '../../io/parquet/reading.js';
import type { QueryContext } from '../../pipeline/query-context.js';
import type { Heap, Pointer } from '../../wasm/heap.js';
import { Scratch } from '../../wasm/scratch.js';
import { constantTest } from '../scan/input-scan.js';
import { type Candidate, groupsOf, leadsOthers, mayPass, type ScannedFile, scannedFile } from './candidates.js';
import { bytesOf, type GroupPlan, GroupPlanner, planGroup } from './group-planner.js';
import type { Morsel } from './morsel.js';
import { type ParquetScanSpec, stagesOf } from './parquet-spec.js';
import { readWindows } from './read-windows.js';
import { keySetOf } from './row-tests.js';
import { cutoffConditions, fixedConditions } from './scan-conditions.js';
import { Request, Ticket, TicketState, Tickets } from './tickets.js';

/** A busy calling thread takes some of its slices to finish a read, and this much keeps the drivers fed meanwhile. */
const AHEAD_BYTES = 2 ** 25;
const MAX_AHEAD_MORSELS = 64;
/** Until it is known which columns a filter lets rows reach, this many morsels are read ahead for each driver. */
const FIRST_AHEAD = 3;
const AHEAD_PER_FINISHED = 3;
/** If a row group is longer than this, a driver gets the start of each column chunk, and asks for the rest. */
const MAX_MORSEL_BYTES = 2 ** 26;
const MIN_WINDOW_BYTES = 2 ** 12;
/** What is read ahead takes at most this share of the free memory. */
const MEMORY_SHARE = 1 / 8;
/** A chunk holds about this much at the most, and this many entries of a list. */
const MAX_CHUNK_BYTES = 2 ** 22;
const MAX_CHUNK_ENTRIES = 2 ** 15;
/** A column is no longer read ahead once this many row groups in a row have not needed it. */
const REMEMBERED_MORSELS = 4;

/** A row group whose ticket is not done. */
interface Outstanding {
  readonly candidate: Candidate;
  readonly ticket: Pointer;
  bytes: number;
  rowsReported: number;
}

/** The calling thread's part of a Parquet scan: it chooses the row groups, and brings their bytes into linear memory. */
export class Feeder {
  readonly candidates: readonly Candidate[];
  readonly rowCount: number;
  failure?: { readonly error: unknown };
  private readonly heap: Heap;
  private readonly set: FileSet;
  private readonly scratch: Scratch;
  private readonly conditions: readonly Condition[];
  /** For each stage, the columns that it and the earlier stages need. */
  private readonly columnsUpTo: readonly (readonly number[])[];
  private readonly planner = new GroupPlanner((work) => this.withScratch(work));
  private readonly outstanding = new Set<Outstanding>();
  /** How many stages the last few morsels reached. */
  private readonly stagesReached: number[] = [];
  private readonly progress = new Map<ScannedFile, (rows: number) => void>();
  private readonly sharedFiles = new Map<ScannedFile, Pointer>();
  /** These are cached by a file's columns, which other files may share. */
  private readonly sharedColumns = new Map<FileInput['columns'], Pointer>();
  private readonly roomBytes: number;
  private counters = { rowGroupsRead: 0, rowGroupsSkipped: 0, bytesRead: 0 };
  private tickets!: Tickets;
  private dop = 1;
  /** Whether the other row groups wait for the first, which is likely to rule them out. */
  private startsAlone = false;
  private nextTicket = 0;
  private finishedCount = 0;
  private isStopped = false;

  constructor(
    private readonly spec: ParquetScanSpec,
    private readonly query: QueryContext,
  ) {
    const { heap, arena, caller } = query;
    this.heap = heap;
    this.set = caller.inputs[spec.input] as FileSet;
    this.scratch = new Scratch(heap, arena);
    const needed = new Set<number>();
    this.columnsUpTo = stagesOf(spec).map(({ columns }) => {
      for (const column of columns) needed.add(column);
      return [...needed].sort((left, right) => left - right);
    });
    this.conditions = fixedConditions(spec, query, this.scratch);
    this.roomBytes = (heap.limit - (heap.kernels.usedBytes() >>> 0)) * MEMORY_SHARE;
    const members = this.set.membersFor({ heap, arena, columns: spec.columns, mayPass: constantTest(spec, query) });
    const candidates = members.flatMap((member) => this.candidatesIn(scannedFile(this.set, member, spec)));
    this.candidates = spec.cutoff?.isBackward ? candidates.reverse() : candidates;
    this.rowCount = candidates.reduce((rows, { rowCount }) => rows + rowCount, 0);
  }

  start(dop: number): Tickets {
    const { spec, query, scratch } = this;
    const keySets = spec.runtimeFilters.map((filter) => keySetOf(filter, this.rowCount, query, scratch));
    this.dop = dop;
    this.startsAlone = spec.cutoff !== undefined && leadsOthers(this.candidates, spec.cutoff, scratch);
    this.tickets = Tickets.create(this.heap, query.arena, this.candidates.length, dop, keySets);
    if (dop > 1) this.guard(this.listen());
    return this.tickets;
  }

  /** From now on the feeder counts its work in these counters. */
  countIn(counters: Record<string, number>): void {
    this.counters = Object.assign(counters, this.counters);
  }

  /** Takes note of what the drivers have done, and starts the reads that are due. */
  poll(): void {
    if (!this.isActive) return;
    this.collect();
    for (const own of this.outstanding) {
      const requests = this.tickets.takeRequests(own.ticket);
      if (requests.length > 0) this.guard(this.serve(own.candidate, requests));
    }
    // Small row groups are started many at a time, so that their reads can be joined.
    if (this.outstanding.size > MAX_AHEAD_MORSELS / 2) return;
    const first = this.nextTicket;
    while (this.nextTicket < this.candidates.length && this.hasRoom) this.startNext();
    if (this.nextTicket > first) this.query.wake();
  }

  /** Linear memory is not touched after this. */
  stop(): void {
    this.isStopped = true;
    if (this.tickets) this.collect();
  }

  private get isActive(): boolean {
    return !this.isStopped && !this.failure && !this.query.isCancelled && this.tickets.hasReaders;
  }

  private get hasRoom(): boolean {
    const { outstanding, dop } = this;
    if (this.startsAlone && this.finishedCount === 0) return outstanding.size === 0;
    if (outstanding.size < dop) return true;
    let bytes = 0;
    for (const own of outstanding) bytes += own.bytes;
    return (
      outstanding.size < Math.min(this.firstAhead + this.finishedCount * AHEAD_PER_FINISHED, MAX_AHEAD_MORSELS) &&
      bytes < this.roomBytes / 2 &&
      (bytes < AHEAD_BYTES || outstanding.size < 2 * dop)
    );
  }

  /** How many morsels are read ahead at first. A LIMIT or a top-N may need no more than one for each driver. */
  private get firstAhead(): number {
    const { spec, dop, columnsUpTo } = this;
    if (!spec.mayReorder || spec.cutoff) return dop;
    return columnsUpTo.length > 1 ? dop * FIRST_AHEAD : MAX_AHEAD_MORSELS;
  }

  private get morselBytes(): number {
    return Math.min(MAX_MORSEL_BYTES, this.roomBytes / (2 * this.dop));
  }

  private candidatesIn(file: ScannedFile): Candidate[] {
    const groups = groupsOf(file);
    const kept = groups.filter((candidate) => mayPass(candidate, this.conditions, this.scratch));
    let rowsLeft = kept.reduce((rows, { rowCount }) => rows + rowCount, 0);
    const report = rowProgress(file.member.source, rowsLeft, this.query.caller);
    this.counters.rowGroupsSkipped += groups.length - kept.length;
    this.progress.set(file, (rows) => {
      rowsLeft -= rows;
      report(rowsLeft);
    });
    return kept;
  }

  /** Drivers on workers can only wake the query. */
  private async listen(): Promise<void> {
    for (await 0; this.isActive; ) {
      const { wakeCount } = this.query;
      this.poll();
      if (this.isActive) await this.query.nextWake(wakeCount);
    }
  }

  /** The drivers throw a failure, unless the query has no more use for the scan. */
  private guard(work: Promise<void>): void {
    work.catch((error: unknown) => {
      if (!this.isActive) return;
      this.failure = { error };
      this.tickets.fail(error);
      this.query.wake();
    });
  }

  private withScratch<Result>(work: (scratch: Scratch) => Result): Result {
    if (!this.isActive) throw new Error('the scan has ended');
    this.scratch.reset();
    return work(this.scratch);
  }

  private collect(): void {
    const { heap, stagesReached } = this;
    for (const own of this.outstanding) {
      const { candidate, ticket, rowsReported } = own;
      const isDone = this.tickets.stateOf(ticket) === TicketState.Done;
      own.rowsReported = isDone ? candidate.rowCount : heap.get(ticket + Ticket.rowsDone);
      if (own.rowsReported > rowsReported) this.progress.get(candidate.file)?.(own.rowsReported - rowsReported);
      if (!isDone) continue;
      this.outstanding.delete(own);
      this.finishedCount++;
      const reached = heap.get(ticket + Ticket.stagesReached);
      if (reached > 0 && stagesReached.push(reached) > REMEMBERED_MORSELS) stagesReached.shift();
    }
  }

  private startNext(): void {
    const candidate = this.candidates[this.nextTicket];
    const ticket = this.tickets.at(this.nextTicket++);
    const cutoff = cutoffConditions(this.spec, this.query);
    if (!mayPass(candidate, cutoff, this.scratch)) {
      this.skip(ticket);
      this.progress.get(candidate.file)?.(candidate.rowCount);
      return;
    }
    const own = { candidate, ticket, bytes: 0, rowsReported: 0 };
    this.outstanding.add(own);
    this.guard(this.load(own, [...this.conditions, ...cutoff]));
  }

  private skip(ticket: Pointer): void {
    this.counters.rowGroupsSkipped++;
    this.heap.atomicSet(ticket + Ticket.state, TicketState.Done);
  }

  private async load(own: Outstanding, conditions: readonly Condition[]): Promise<void> {
    const { candidate, ticket } = own;
    try {
      const whole = planGroup(candidate);
      own.bytes = Math.min(bytesOf(whole), this.morselBytes);
      const plan = await this.planner.narrow(candidate, whole, conditions);
      if (!this.isActive) return;
      if (plan.rows.length === 0) {
        this.skip(ticket);
        this.poll();
      } else {
        const arena = this.heap.createArena(this.query.arena);
        const morsel = this.morselOf(candidate, plan);
        await this.read(candidate, this.allocateWindows(morsel, arena));
        if (!this.isActive) return;
        this.counters.rowGroupsRead++;
        this.tickets.publish(ticket, arena, morsel);
      }
    } catch (cause) {
      throw candidate.file.member.source.blame(cause, 'cannot be read');
    }
    // If this thread's driver went on at once, it would take each morsel as it came, and keep the other reads from ending.
    if (this.dop > 1 && this.query.wakeAfterEvents) this.query.wakeAfterEvents();
    else this.query.wake();
  }

  private morselOf({ file, rowCount }: Candidate, plan: GroupPlan): Morsel {
    const chunks = plan.columns.map((column) => column?.chunks ?? []);
    const chunkBytes = Math.min(MAX_CHUNK_BYTES, this.roomBytes);
    let share = 1;
    for (const leaves of chunks)
      for (const { expandedBytes, entryCount } of leaves)
        share = Math.min(share, chunkBytes / expandedBytes, MAX_CHUNK_ENTRIES / entryCount);
    const windowCount = bytesOf(plan) <= this.morselBytes ? 1 : chunks.flat().length;
    return {
      file: this.share(file),
      rowCount,
      maxChunkRows: Math.max(1, Math.floor(rowCount * share)),
      windowBytes: Math.max(MIN_WINDOW_BYTES, Math.floor(this.morselBytes / windowCount)),
      rows: plan.rows,
      chunks,
    };
  }

  /** Gives the address of its `SharedFile`. */
  private share(file: ScannedFile): Pointer {
    const { spec, tickets, sharedFiles } = this;
    const { member, input } = file;
    const block =
      sharedFiles.get(file) ??
      tickets.shareFile({
        name: member.source.name,
        size: input.file.size,
        columns: this.shareColumns(file),
        texts: spec.columns.map((index) => member.constants[index]),
      });
    sharedFiles.set(file, block);
    return block;
  }

  private shareColumns({ input, columns }: ScannedFile): Pointer {
    const { spec, set, tickets, sharedColumns } = this;
    const block =
      sharedColumns.get(input.columns) ??
      tickets.shareColumns(
        spec.columns.map((index, at) => ({
          name: set.readable[index].name,
          type: spec.columnTypes[at],
          column: columns[at],
        })),
      );
    sharedColumns.set(input.columns, block);
    return block;
  }

  /** Gives windows to the columns that are likely to be needed. */
  private allocateWindows({ chunks, windowBytes }: Morsel, arena: Pointer): Window[] {
    const { stagesReached, columnsUpTo } = this;
    const reached = stagesReached.length > 0 ? Math.max(...stagesReached) : columnsUpTo.length;
    const all: Window[] = [];
    for (const column of columnsUpTo[reached - 1]) {
      for (const { ranges, windows } of chunks[column]) {
        let left = windowBytes;
        for (const { start, end } of ranges) {
          const length = Math.min(end - start, left);
          if (length <= 0) continue;
          const window = { start, end: start + length, block: this.heap.allocate(arena, length + READ_SPARE_BYTES) };
          left -= length;
          windows.push(window);
          all.push(window);
        }
      }
    }
    return all;
  }

  private read({ file }: Candidate, windows: readonly Window[]): Promise<void> {
    for (const { start, end } of windows) this.counters.bytesRead += end - start;
    return readWindows(file.input.file, windows, this.query, () => this.isActive);
  }

  private async serve(candidate: Candidate, requests: readonly (Window & { request: Pointer })[]): Promise<void> {
    await this.read(candidate, requests).catch((cause: unknown) => {
      throw candidate.file.member.source.blame(cause, 'cannot be read');
    });
    if (!this.isActive) return;
    for (const { request } of requests) this.heap.atomicSet(request + Request.hasArrived, 1);
    this.query.wake();
  }
}
