import {
  END_COLUMN,
  RegexInstructionLayout,
  RegexLayout,
  RegexLinkLayout,
  RegexOpcode,
  StringViewLayout,
  TRAIL_STEPS,
  TrailStepLayout,
  TransitionLayout,
  WIDE_COLUMN,
} from '../../bindings/generated.js';
import type { Heap, Pointer } from '../../wasm/heap.js';
import { Scratch } from '../../wasm/scratch.js';
import { writeBytes } from '../../wasm/values.js';
import type { RegexProgram } from './compile-regex.js';

/** The cache of states starts small, since a query may have a pattern for each row. */
const FIRST_CACHE_BYTES = 2 ** 13;
/** Once a cache of this size is full, it is emptied and filled again. */
const MAX_CACHE_BYTES = 2 ** 22;
const CACHE_BYTES_PER_BUCKET = 128;
/** This covers a state's header and its alignment. */
const STATE_OVERHEAD_BYTES = 64;

const encoder = new TextEncoder();

/** A program in linear memory, with the states that the kernels have built from it. It serves one thread. */
export class Automaton {
  /** The `Regex` that the kernels take. It owns all the other blocks. */
  readonly address: Pointer;
  /** The number of groups whose places the automaton finds, not counting the whole match. */
  readonly groupCount: number;
  private readonly scratch: Scratch;
  /** The most that one step of a search adds to the cache: a state, and the links to it. */
  private readonly stepBytes: number;
  private cacheBytes = 0;

  constructor(
    program: RegexProgram,
    private readonly heap: Heap,
    owner: Pointer,
  ) {
    const { instructions, alphabet, slotCount } = program;
    this.address = heap.allocateZeroed(owner, RegexLayout.byteLength);
    this.groupCount = slotCount / 2 - 1;
    this.scratch = new Scratch(heap, this.address);
    this.storeInstructions(program);
    this.storeAlphabet(program);
    this.set('slotCount', slotCount);
    this.set('looksBehind', Number(program.looksBehind));
    this.set('isAnchored', Number(program.isAnchored));
    this.set('tailBytes', program.tailBytes);
    for (const field of ['prefix', 'required'] as const)
      writeBytes(this.scratch, this.reserve(field, StringViewLayout.byteLength), encoder.encode(program[field]));

    // A state has at most a thread for each instruction that takes a character, and they are numbered from 1.
    const threadCount = instructions.filter(([opcode]) => opcode === RegexOpcode.Take).length + 2;
    this.reserve('stack', instructions.length * RegexLinkLayout.byteLength);
    this.reserve('threads', threadCount * 4);
    this.reserve('trail', TRAIL_STEPS * TrailStepLayout.byteLength);
    this.reserve('slots', slotCount * 4);
    this.reserve('settled', threadCount * slotCount * 4);
    this.reserve('spare', threadCount * slotCount * 4);
    this.stepBytes =
      STATE_OVERHEAD_BYTES + columnOf(alphabet.classCount) + threadCount * (4 + RegexLinkLayout.byteLength);
    this.renewCache(FIRST_CACHE_BYTES);
  }

  /** Gives a larger cache to an automaton that has filled its own, and returns by how many bytes. */
  growIfCramped(): number {
    const before = this.cacheBytes;
    if (this.get('clearCount') > 0 && before < MAX_CACHE_BYTES) this.renewCache(before * 8);
    return this.cacheBytes - before;
  }

  private renewCache(bytes: number): void {
    const outgrown = this.get('cache');
    // An emptied cache must take the state that a search is in, and then one step.
    const cache = this.heap.allocate(this.address, bytes + 2 * this.stepBytes);
    if (outgrown) this.heap.free(outgrown);
    this.cacheBytes = bytes;
    this.set('cache', cache);
    this.set('cacheLimit', cache + bytes + this.stepBytes);
    this.set('bucketCount', bytes / CACHE_BYTES_PER_BUCKET);
    this.heap.kernels.clearStates(this.address);
    this.set('clearCount', 0);
  }

  private storeInstructions({ instructions, sets }: RegexProgram): void {
    const addresses = sets.map((set) => this.storeBounds(set));
    const { heap } = this;
    let at = this.reserve('instructions', instructions.length * RegexInstructionLayout.byteLength);
    for (const [opcode, next, operand] of instructions) {
      heap.set(at + RegexInstructionLayout.opcode, opcode);
      heap.set(at + RegexInstructionLayout.next, next);
      heap.set(at + RegexInstructionLayout.operand, opcode === RegexOpcode.Take ? addresses[operand] : operand);
      heap.set(at + RegexInstructionLayout.visit, 0);
      at += RegexInstructionLayout.byteLength;
    }
  }

  private storeAlphabet({ alphabet: { bounds, classes, classCount } }: RegexProgram): void {
    const columns = classes.map(columnOf);
    const byteColumns = this.reserve('byteColumns', 256 * 4);
    for (let byte = 0, interval = 0; byte < 256; byte++) {
      if (bounds[interval] === byte) interval++;
      this.heap.set(byteColumns + byte * 4, byte < 0x80 ? columns[interval] : WIDE_COLUMN);
    }
    this.set('columnCount', columnOf(classCount) / TransitionLayout.byteLength);
    this.set('bounds', this.storeBounds(bounds));
    this.set('intervalColumns', this.store(columns));
  }

  private storeBounds(bounds: readonly number[]): Pointer {
    const pointer = this.store(bounds, 1);
    this.heap.set(pointer, bounds.length);
    return pointer;
  }

  private store(words: readonly number[], headerWords: number = 0): Pointer {
    const pointer = this.scratch.allocate((headerWords + words.length) * 4);
    for (let index = 0; index < words.length; index++) this.heap.set(pointer + (headerWords + index) * 4, words[index]);
    return pointer;
  }

  private reserve(field: keyof typeof RegexLayout, bytes: number): Pointer {
    this.set(field, this.scratch.allocate(bytes));
    return this.get(field);
  }

  private get(field: keyof typeof RegexLayout): number {
    return this.heap.get(this.address + RegexLayout[field]);
  }

  private set(field: keyof typeof RegexLayout, value: number): void {
    this.heap.set(this.address + RegexLayout[field], value);
  }
}

/** The alphabet's classes come after the two columns that every state has. */
function columnOf(characterClass: number): number {
  return END_COLUMN + (characterClass + 1) * TransitionLayout.byteLength;
}
