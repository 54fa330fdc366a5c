import type { Kernels } from '../bindings/generated.js';
import { MorselError } from '../types/errors.js';
import { findZone, pageOf } from '../types/time-zone.js';
import { linkKernels } from './link-kernels.js';
import { damagedMemory, shortage } from './memory-errors.js';

/** An address in linear memory. 0 is no address. */
export type Pointer = number;

export const PAGE_BYTES = 65536;
/** No zone has a longer name. */
export const MAX_ZONE_NAME_BYTES = 64;

const decoder = new TextDecoder();

/** One thread's access to a database's linear memory: its own instance of the kernels, and views of the bytes. */
export class Heap {
  readonly kernels: Kernels;
  // An unshared memory grows, which empties its views. So never hold one across an allocation.
  u8!: Uint8Array;
  i32!: Int32Array;
  u32!: Uint32Array;
  i64!: BigInt64Array;
  f64!: Float64Array;
  /**
   * The blocks of a retired heap must be left alone. They may be damaged or, once the database has closed, belong to
   * another.
   */
  isRetired = false;
  /** Whether the kernels are the tests' checked build. */
  readonly isChecked: boolean;

  constructor(
    module: WebAssembly.Module,
    readonly memory: WebAssembly.Memory,
    readonly limit: number,
  ) {
    this.kernels = linkKernels(module, { memory, writeZonePage: this.writeZonePage.bind(this) });
    this.isChecked = this.kernels.isChecked() !== 0;
    this.renewViews();
  }

  /** The block is freed with its owner, if it has one. Its bytes are aligned to 16, and not zeroed. */
  allocate(owner: Pointer, bytes: number): Pointer {
    // An address above 2 GiB arrives negative. No other kernel returns one.
    const pointer = bytes < this.limit ? this.kernels.allocate(owner, bytes) >>> 0 : 0;
    if (pointer !== 0) return pointer;
    const mayFit = bytes < this.limit && !this.kernels.isHeapDamaged() && this.kernels.isAffordable(owner, bytes);
    if (mayFit && this.grow()) return this.allocate(owner, bytes);
    throw this.refusal(bytes);
  }

  /** Counts bytes that are held outside this memory against its limit. `owner` is a block of the query that asks. */
  reserve(owner: Pointer, bytes: number): void {
    if (!this.kernels.reserveBytes(owner, bytes)) throw this.refusal(bytes);
  }

  /** Call this after any error. It marks the heap as damaged, unless it can still be trusted. */
  inspectAfter(error: unknown): void {
    if (error instanceof MorselError) return;
    // A kernel that strayed outside the memory may first have written anywhere in it.
    if (error instanceof WebAssembly.RuntimeError && /bounds/.test(error.message)) this.kernels.markHeapDamaged();
    else this.kernels.verifyHeap();
  }

  allocateZeroed(owner: Pointer, bytes: number): Pointer {
    const pointer = this.allocate(owner, bytes);
    this.kernels.clearBytes(pointer, bytes);
    return pointer;
  }

  /** An empty block, to own others. */
  createArena(owner: Pointer): Pointer {
    return this.allocate(owner, 0);
  }

  /** Frees the block and all that it owns. */
  free(pointer: Pointer): void {
    this.kernels.free(pointer);
  }

  /** Where the two overlap, the target must be the lower. */
  copy(target: Pointer, source: Pointer, bytes: number): void {
    this.kernels.copyBytes(target, source, bytes);
  }

  /** Reads an unsigned 32-bit field. */
  get(address: Pointer): number {
    return this.u32[address >>> 2];
  }

  set(address: Pointer, value: number): void {
    this.u32[address >>> 2] = value;
  }

  textAt(address: Pointer, byteLength: number): string {
    return decoder.decode(this.u8.slice(address, address + byteLength));
  }

  /** What a kernel calls when it lacks the offsets of a time zone. See assembly/time/zone.ts. */
  private writeZonePage(name: Pointer, nameLength: number, page: number, out: Pointer): boolean {
    const zone = findZone(this.textAt(name >>> 0, Math.min(nameLength, MAX_ZONE_NAME_BYTES)));
    if (zone) this.i64.set(pageOf(zone, page), out >>> 3);
    return zone !== undefined;
  }

  getInt64(address: Pointer): bigint {
    return this.i64[address >>> 3];
  }

  setInt64(address: Pointer, value: bigint): void {
    this.i64[address >>> 3] = value;
  }

  atomicGet(address: Pointer): number {
    return Atomics.load(this.u32, address >>> 2);
  }

  atomicSet(address: Pointer, value: number): void {
    Atomics.store(this.u32, address >>> 2, value);
  }

  /** Returns the value from before. */
  atomicAdd(address: Pointer, amount: number): number {
    return Atomics.add(this.u32, address >>> 2, amount);
  }

  /** Returns the value from before. */
  atomicSwap(address: Pointer, value: number): number {
    return Atomics.exchange(this.u32, address >>> 2, value);
  }

  /** Writes the value only if the word still holds `expected`, and returns whether it did. */
  atomicReplace(address: Pointer, expected: number, value: number): boolean {
    return Atomics.compareExchange(this.u32, address >>> 2, expected, value) === expected;
  }

  private refusal(bytes: number): MorselError {
    if (this.kernels.isHeapDamaged()) return damagedMemory();
    const used = this.kernels.usedBytes();
    return shortage(bytes, `${used} in use`, this.limit);
  }

  /** Doubles the memory, or adds what the host still gives. A shared one has its full size from the start. */
  private grow(): boolean {
    const size = this.u8.length;
    if (!(this.memory.buffer instanceof ArrayBuffer)) return false;
    // Beyond the limit lie only the few blocks that found no gap.
    const step = size < this.limit ? Math.min(size, this.limit - size) : size / 8;
    for (let pages = Math.ceil(step / PAGE_BYTES); pages > 0; pages >>= 1) {
      try {
        this.memory.grow(pages);
      } catch {
        continue;
      }
      this.renewViews();
      this.kernels.extendHeap(this.u8.length);
      return true;
    }
    return false;
  }

  private renewViews(): void {
    const { buffer } = this.memory;
    this.u8 = new Uint8Array(buffer);
    this.i32 = new Int32Array(buffer);
    this.u32 = new Uint32Array(buffer);
    this.i64 = new BigInt64Array(buffer);
    this.f64 = new Float64Array(buffer);
  }
}
