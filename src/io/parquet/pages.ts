import type { PageHeader } from 'hyparquet';
import { parquetHeader } from 'hyparquet/src/column.js';
import type { Pointer } from '../../wasm/heap.js';
import { Scratch } from '../../wasm/scratch.js';
import { CODECS, expand } from '../compression/codecs.js';
import { type Span, spanAfter } from '../compression/expander.js';
import { ChunkBytes } from './chunk-bytes.js';
import type { ChunkPlan } from './chunk-plan.js';
import type { ParquetColumn } from './columns.js';
import { DataPage } from './data-page.js';
import { valueReader } from './encodings.js';
import { type LeafDecoder, leafDecoder } from './leaf-decoder.js';
import { PageDictionary } from './page-dictionary.js';
import { damagedPage, type GroupContext, type Reading } from './reading.js';

/** A header is this short unless it holds the statistics of long strings. */
const USUAL_HEADER_BYTES = 256;
/** The limit of Parquet's C++ reader. */
const MAX_HEADER_BYTES = 2 ** 24;

/** A page that has been found, and not yet read. */
export interface FoundPage {
  readonly header: PageHeader;
  readonly bodyStart: number;
  /** The number of the dictionary's entries, or of the leaf's. */
  readonly count: number;
}

function isCount(number: unknown): number is number {
  return Number.isInteger(number) && (number as number) >= 0;
}

/** Walks the pages of a column chunk, with one data page in memory. Old writers understate a chunk's size, so that is no end. */
export class Pages {
  readonly bytes: ChunkBytes;
  private position: number;
  private dictionary?: PageDictionary;
  private readonly decode: LeafDecoder;
  private readonly pageStorage: Scratch;

  constructor(
    private readonly column: ParquetColumn,
    readonly plan: ChunkPlan,
    windowBytes: number,
    private readonly context: GroupContext,
  ) {
    this.bytes = new ChunkBytes(plan, windowBytes, context);
    this.position = plan.ranges[0].start;
    this.pageStorage = new Scratch(context.expander.heap, context.arena);
    this.decode = leafDecoder(column, (_, problem) =>
      context.source.error('CONVERSION', `a value of column "${column.name}" ${problem}`),
    );
  }

  /** The next data page. A dictionary on the way is read. */
  *next(): Reading<FoundPage> {
    for (; ; yield) {
      const page = yield* this.pass();
      if (page.header.type.startsWith('DATA_PAGE')) return page;
    }
  }

  /** Goes on at a data page that the offset index has told of. */
  *jumpTo(position: number): Reading<void> {
    while (this.position < this.plan.dataStart) yield* this.pass();
    this.position = position;
  }

  /** This ends the life of the data page before. */
  *open(page: FoundPage): Reading<DataPage> {
    const { column, pageStorage: storage } = this;
    const { header, count } = page;
    const { data_page_header: first, data_page_header_v2: second } = header;
    const { depth, defined } = column;
    storage.reset();
    const body = yield* this.bodyOf(page);
    // The second version keeps its levels outside the compression. The first has them inside, each kind after its length.
    const lengths = second ? [second.repetition_levels_byte_length, second.definition_levels_byte_length] : [0, 0];
    const outside = lengths[0] + lengths[1];
    const levelEncodings = [depth && first?.repetition_level_encoding, defined && first?.definition_level_encoding];
    if (!lengths.every(isCount) || outside > body.length) throw damagedPage();
    if (!second && levelEncodings.some((encoding) => encoding !== 0 && encoding !== 'RLE')) throw damagedPage();
    const codec = second?.is_compressed === false ? 'UNCOMPRESSED' : this.plan.codec;
    const size = header.uncompressed_page_size - outside;
    let values = spanAfter(body, outside);
    if (codec !== 'UNCOMPRESSED') values = yield* this.expand(codec, values, size, storage);
    else if (size !== values.length && size !== 0) throw damagedPage();
    const takeLevels = (kind: number): Span => {
      if (second) return { start: body.start + kind * lengths[0], length: lengths[kind] };
      const levels = { start: values.start + 4, length: this.context.expander.numberAt(values, 0, 4) };
      values = spanAfter(values, 4 + levels.length);
      if (values.length < 0) throw damagedPage();
      return levels;
    };
    const repetitions = depth > 0 ? takeLevels(0) : undefined;
    const definitions = defined > 0 ? takeLevels(1) : undefined;
    const encoding = (second ?? first)?.encoding;
    if (!encoding) throw damagedPage();
    this.context.counters.pagesDecoded++;
    const content = { entryCount: count, encoding, repetitions, definitions, values };
    return new DataPage(content, column, this.decode, this.dictionary, storage);
  }

  private *pass(): Reading<FoundPage> {
    const { header, bodyStart } = yield* this.readHeader();
    const { type, dictionary_page_header: dictionary, data_page_header: first, data_page_header_v2: second } = header;
    const count = type === 'INDEX_PAGE' ? 0 : (dictionary ?? second ?? first)?.num_values;
    if (!type || !isCount(count) || !isCount(header.compressed_page_size) || !isCount(header.uncompressed_page_size))
      throw damagedPage();
    this.position = bodyStart + header.compressed_page_size;
    const page = { header, bodyStart, count };
    if (type === 'DICTIONARY_PAGE') yield* this.loadDictionary(page);
    return page;
  }

  private *readHeader(): Reading<Omit<FoundPage, 'count'>> {
    const { position, context } = this;
    const room = Math.min(context.fileSize - position, MAX_HEADER_BYTES);
    // The first try takes only bytes that are at hand.
    for (let least = 1, most = USUAL_HEADER_BYTES; ; least = Math.min(most, room), most *= 8) {
      const { start, length } = yield* this.bytes.from(position, least);
      const reader = { view: context.expander.viewOf({ start, length: Math.min(length, most) }), offset: 0 };
      try {
        return { header: parquetHeader(reader), bodyStart: position + reader.offset };
      } catch {
        if (least >= room) throw damagedPage();
      }
    }
  }

  private *bodyOf({ header: { compressed_page_size: length, crc }, bodyStart }: FoundPage): Reading<Span> {
    const body = { start: (yield* this.bytes.from(bodyStart, length)).start, length };
    if (crc !== undefined && crc !== this.context.expander.crc32(body))
      throw new Error('a page does not match its checksum');
    return body;
  }

  private *expand(name: string, input: Span, size: number, storage: Scratch): Reading<Span> {
    const { context } = this;
    const codec = CODECS[name];
    const loading = codec.load?.();
    if (loading) yield context.waitFor(loading);
    // Brotli's data can stand for almost any size, so the chunk's declared size is the bound.
    if (name === 'BROTLI' && size > this.plan.expandedBytes) throw damagedPage();
    const steps = expand(codec, input, size, storage.createArena(), context.expander);
    return { start: yield* steps as Reading<Pointer>, length: size };
  }

  private *loadDictionary(page: FoundPage): Reading<void> {
    const { count, header } = page;
    if (this.dictionary) throw damagedPage();
    const storage = new Scratch(this.pageStorage.heap, this.context.arena);
    const content = yield* this.expand(
      this.plan.codec,
      yield* this.bodyOf(page),
      header.uncompressed_page_size,
      storage,
    );
    if (count > content.length * 8) throw damagedPage();
    const stored = valueReader(this.column.element, 'PLAIN', content, count, storage)(count, storage);
    this.dictionary = new PageDictionary(this.decode(stored, count, storage), count, storage);
  }
}
