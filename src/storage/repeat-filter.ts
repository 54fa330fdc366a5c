import type { Pointer } from '../wasm/heap.js';
import type { Scratch } from '../wasm/scratch.js';
import { Selection } from '../wasm/selection.js';
import type { Vector } from '../wasm/vector.js';
import { type CodedForm, codedFormOf, justifiesTable } from './coded-form.js';

/** Among many groups, repeats may be too rare to pay. After a chunk with less than this share of them, it takes a rest. */
const MIN_REPEATED_SHARE = 1 / 8;
const CHUNKS_OF_REST = 15;

/**
 * Tells by their dictionary codes which rows repeat an earlier row's string, so that their strings need not be read. It
 * may miss repeats: it knows one dictionary at a time, and only the last group that had each entry.
 */
export class RepeatFilter {
  private dictionary: CodedForm['dictionary'] = 0;
  private rowCount = 0;
  private restingChunks = 0;
  /** A word for each code, which is 0 until a row has brought it. */
  private marks: Pointer = 0;
  private lastChunk = { codes: 0, count: 0 };

  constructor(private readonly owner: Pointer) {}

  /** The rows that may bring their group a new value, or nothing if it cannot tell. `groups` is 0 if there is just one. */
  newRows(values: Vector, groups: Pointer, count: number, scratch: Scratch): Selection | undefined {
    const { heap } = scratch;
    const coded = this.restingChunks-- > 0 ? undefined : codedFormOf(values, scratch);
    if (!coded) return undefined;
    if (coded.dictionary !== this.dictionary) {
      if (this.marks) heap.free(this.marks);
      this.dictionary = coded.dictionary;
      this.marks = this.rowCount = 0;
    }
    // A short query ends with its first chunk.
    const isJustified = this.rowCount > 0 && justifiesTable(coded, this.rowCount);
    this.rowCount += count;
    if (!isJustified) return undefined;
    this.marks ||= heap.allocateZeroed(this.owner, coded.codeCount * 4);
    const codes = coded.codes();
    const rows = scratch.allocate(count * 4);
    this.lastChunk = { codes, count };
    const newCount = heap.kernels.markCodes(this.marks, codes, groups, count, rows);
    if (groups && count - newCount < count * MIN_REPEATED_SHARE) this.restingChunks = CHUNKS_OF_REST;
    return new Selection(rows, newCount, scratch);
  }

  /** Forgets the values of some rows of the chunk that it last told about. Gives all the rows there that have them. */
  forget(rows: Selection): Selection {
    const { scratch } = rows;
    const { kernels } = scratch.heap;
    const { codes, count } = this.lastChunk;
    kernels.scatterGroups(scratch.allocateZeroed(rows.count * 4), rows.pick(codes, 4), rows.count, this.marks);
    const [marks, alike] = [scratch.allocate(count * 4), scratch.allocate(count * 4)];
    kernels.gatherValues(4, this.marks, codes, count, marks);
    return new Selection(alike, kernels.listMisses(marks, count, alike), scratch);
  }
}
