import type { ReadRequest } from '../../wasm/chunk-reader.js';
import { Scratch } from '../../wasm/scratch.js';
import { vectorOf } from '../../wasm/values.js';
import { FlatVector, type Vector } from '../../wasm/vector.js';
import type { ArrowData } from './arrow-shapes.js';
import { type Blame, DataSlice, OUTSIDE, type PartReader } from './data-slice.js';
import type { Decoder } from './decoder.js';
import { decodeValues } from './decoders.js';
import { DictionaryEntries } from './dictionary-entries.js';
import { ViewBuffers } from './string-decoders.js';

const IN_PART = 'or a later one has a part that ';

/** Reads the data of a column, or of one part of it, and keeps what its pieces share: a dictionary, or the text of views. */
export class DataReader {
  private readonly viewBuffers: ViewBuffers;
  private readonly dictionary: DictionaryEntries;
  private readonly parts: readonly DataReader[];

  constructor(
    name: string,
    private readonly decoder: Decoder,
    request: ReadRequest,
  ) {
    this.viewBuffers = new ViewBuffers(new Scratch(request.heap, request.arena), false);
    this.dictionary = new DictionaryEntries(name, decoder, this.readPart, request);
    this.parts = decoder.parts?.map((part) => new DataReader(name, part, request)) ?? [];
  }

  /** Does one step towards holding the dictionaries of the data, and tells whether they were there already. */
  load({ type, dictionary, children }: ArrowData): boolean {
    if (type.indices) return this.dictionary.load(dictionary?.data ?? []);
    return this.parts.every((part, position) => !children?.[position] || part.load(children[position]));
  }

  read(data: ArrowData, first: number, count: number, scratch: Scratch, blame: Blame): Vector {
    const { decoder } = this;
    const slice = new DataSlice(data, first, count, scratch, blame, this.readPart);
    if (!data.type.indices)
      return new FlatVector(decoder.type, decodeValues(decoder, slice, this.viewBuffers), slice.validity);
    // Only a dictionary within the entries of another can be left to load.
    while (!this.load(data));
    return this.dictionary.lookUp(slice, data.type.indices);
  }

  private readonly readPart: PartReader = ({ data, scratch, blame }, position, first, count) => {
    const [part, child] = [this.parts[position], data.children?.[position]];
    const inPart: Blame = (_, problem) => blame(0, IN_PART + problem.replace(IN_PART, ''));
    if (count === 0) return vectorOf(scratch, part.decoder.type, []);
    if (!child || !(first + count <= child.length)) throw inPart(0, OUTSIDE);
    return part.read(child, first, count, scratch, inPart).flat();
  };
}
