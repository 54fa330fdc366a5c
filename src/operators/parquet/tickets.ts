// What the calling thread's feeder shares with the drivers. Each row group that may be needed has a ticket. The drivers
// draw them in order, and the feeder loads them in that order, some way ahead.

import type { Range } from '../../io/parquet/chunk-plan.js';
import type { ParquetColumn } from '../../io/parquet/columns.js';
import { fromErrorData, toErrorData } from '../../pipeline/worker-protocol.js';
import type { MorselError } from '../../types/errors.js';
import type { Column } from '../../types/sql-type.js';
import type { Heap, Pointer } from '../../wasm/heap.js';
import { shortage } from '../../wasm/memory-errors.js';
import { wordLayout } from '../../wasm/word-layout.js';
import { readWordList, writeWordList } from '../../wasm/word-list.js';
import { type Morsel, readMorsel, writeMorsel } from './morsel.js';

/** What the morsels of a file have in common. It goes to the drivers as JSON. */
export interface SharedFile {
  readonly name: string;
  readonly size: number;
  /** The address of its `ScanColumn`s, which most files share. */
  readonly columns: Pointer;
  /** For each of the scan's columns, the text that the file's path gives it, if any. */
  readonly texts: readonly (string | null | undefined)[];
}

/** A column of the scan, and what a file has for it. */
export interface ScanColumn extends Column {
  readonly column?: ParquetColumn;
}

export const TicketState = { Waiting: 0, Loaded: 1, Done: 2 } as const;

/**
 * `arena` owns the morsel's memory. `stagesReached` is how many of the stages had rows. `requests` is a list of the bytes
 * that its driver has asked for, and that the feeder has yet to see.
 */
export const Ticket = wordLayout('state', 'arena', 'morsel', 'rowsDone', 'stagesReached', 'requests');
/** `start` takes two words. */
export const Request = wordLayout('start', 'startHigh', 'length', 'target', 'hasArrived', 'next');
/**
 * In memory this is followed by the tickets. `keySets` is a list with a `KeySet` or 0 for each runtime filter. `failure`
 * is what the feeder has failed with, unless there was no memory to say that.
 */
const Header = wordLayout('count', 'drawn', 'openReaders', 'keySets', 'hasFailed', 'failure');

const encoder = new TextEncoder();

/** The text follows its length. */
function writeJson(heap: Heap, owner: Pointer, json: string): Pointer {
  const bytes = encoder.encode(json);
  const block = heap.allocate(owner, 8 + bytes.length);
  heap.set(block, bytes.length);
  heap.u8.set(bytes, block + 8);
  return block;
}

function readJson<Parsed>(heap: Heap, block: Pointer): Parsed {
  return JSON.parse(heap.textAt(block + 8, heap.get(block)));
}

export class Tickets {
  private readonly sharedColumns = new Map<string, Pointer>();
  private readonly readColumns = new Map<Pointer, readonly ScanColumn[]>();
  private lastFile?: { readonly block: Pointer; readonly file: SharedFile };

  constructor(
    private readonly heap: Heap,
    readonly address: Pointer,
  ) {}

  static create(heap: Heap, arena: Pointer, count: number, readers: number, keySets: readonly Pointer[]): Tickets {
    const address = heap.allocateZeroed(arena, Header.byteLength + count * Ticket.byteLength);
    heap.set(address + Header.count, count);
    heap.set(address + Header.openReaders, readers);
    heap.set(address + Header.keySets, writeWordList(heap, address, keySets));
    return new Tickets(heap, address);
  }

  get count(): number {
    return this.heap.get(this.address + Header.count);
  }

  get keySets(): readonly Pointer[] {
    return readWordList(this.heap, this.heap.get(this.address + Header.keySets));
  }

  get hasReaders(): boolean {
    return this.heap.atomicGet(this.address + Header.openReaders) > 0;
  }

  closeReader(): void {
    this.heap.atomicAdd(this.address + Header.openReaders, -1);
  }

  /** Draws the next ticket. The number is `count` or more once there is none left. */
  draw(): number {
    return this.heap.atomicAdd(this.address + Header.drawn, 1);
  }

  at(number: number): Pointer {
    return this.address + Header.byteLength + number * Ticket.byteLength;
  }

  stateOf(ticket: Pointer): number {
    return this.heap.atomicGet(ticket + Ticket.state);
  }

  publish(ticket: Pointer, arena: Pointer, morsel: Morsel): void {
    const { heap } = this;
    heap.set(ticket + Ticket.arena, arena);
    heap.set(ticket + Ticket.morsel, writeMorsel(heap, arena, morsel));
    heap.atomicSet(ticket + Ticket.state, TicketState.Loaded);
  }

  morselOf(ticket: Pointer): Morsel {
    return readMorsel(this.heap, this.heap.get(ticket + Ticket.morsel));
  }

  /** Puts the file's description in shared memory, and gives the address for a morsel to name. */
  shareFile(file: SharedFile): Pointer {
    return writeJson(this.heap, this.address, JSON.stringify(file));
  }

  fileOf({ file: block }: Morsel): SharedFile {
    if (this.lastFile?.block !== block) this.lastFile = { block, file: readJson(this.heap, block) };
    return this.lastFile.file;
  }

  /** Puts the columns' description in shared memory, and gives the address for a file to name. */
  shareColumns(columns: readonly ScanColumn[]): Pointer {
    const json = JSON.stringify(columns);
    const block = this.sharedColumns.get(json) ?? writeJson(this.heap, this.address, json);
    this.sharedColumns.set(json, block);
    return block;
  }

  columnsOf({ columns: block }: SharedFile): readonly ScanColumn[] {
    const columns = this.readColumns.get(block) ?? readJson<ScanColumn[]>(this.heap, block);
    this.readColumns.set(block, columns);
    return columns;
  }

  get hasFailed(): boolean {
    return this.heap.atomicGet(this.address + Header.hasFailed) !== 0;
  }

  get failure(): MorselError {
    const failure = this.heap.get(this.address + Header.failure);
    return failure ? fromErrorData(readJson(this.heap, failure)) : shortage(1, 'all in use', this.heap.limit);
  }

  fail(error: unknown): void {
    const { heap, address } = this;
    try {
      heap.set(address + Header.failure, writeJson(heap, address, JSON.stringify(toErrorData(error))));
    } catch {
      // The memory is full, which is then the failure.
    }
    heap.atomicSet(address + Header.hasFailed, 1);
  }

  /** Asks the feeder for more bytes of the morsel's file, and gives the `Request`. */
  request(ticket: Pointer, start: number, length: number, target: Pointer): Pointer {
    const { heap } = this;
    const request = heap.allocateZeroed(heap.get(ticket + Ticket.arena), Request.byteLength);
    heap.f64[(request + Request.start) >>> 3] = start;
    heap.set(request + Request.length, length);
    heap.set(request + Request.target, target);
    do heap.set(request + Request.next, heap.atomicGet(ticket + Ticket.requests));
    while (!heap.atomicReplace(ticket + Ticket.requests, heap.get(request + Request.next), request));
    return request;
  }

  takeRequests(ticket: Pointer): (Range & { readonly request: Pointer; readonly block: Pointer })[] {
    const { heap } = this;
    const requests = [];
    for (
      let request = heap.atomicSwap(ticket + Ticket.requests, 0);
      request;
      request = heap.get(request + Request.next)
    ) {
      const start = heap.f64[(request + Request.start) >>> 3];
      const end = start + heap.get(request + Request.length);
      requests.push({ request, start, end, block: heap.get(request + Request.target) });
    }
    return requests;
  }
}
