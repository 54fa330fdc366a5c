import { ByteWriter } from 'hyparquet-writer/src/bytewriter.js';
import { writeMetadata } from 'hyparquet-writer/src/metadata.js';
import { snappyCompress } from 'hyparquet-writer/src/snappy.js';
import { MorselError } from '../../types/errors.js';
import { isInterval, isString } from '../../types/sql-type.js';
import type { Chunk } from '../../wasm/chunk.js';
import type { Heap } from '../../wasm/heap.js';
import type { Scratch } from '../../wasm/scratch.js';
import { compressZstd } from '../compression/compress-zstd.js';
import type { FormatWriter, WriteRequest } from '../output/format-writer.js';
import { writeChecksummedChunk } from './checksummed-chunk.js';
import { INTERVALS_AS_TEXT } from './interval-text.js';
import { type Field, fieldOf, shred } from './shred.js';
import { type ColumnChunk, formsOf, type SchemaElement, type WrittenColumn } from './written-columns.js';

/** Row groups have the size that DuckDB gives them. */
const GROUP_ROWS = 122_880;
/** A row group waits as JavaScript values, so one of many columns or long strings is cut short. */
const MAX_GROUP_BYTES = 2 ** 26;
const BYTES_PER_VALUE = 24;
/** A reader decompresses a page in one step. */
const PAGE_BYTES = 2 ** 18;
const CODECS = ['SNAPPY', 'ZSTD', 'UNCOMPRESSED'] as const;
type WrittenCodec = (typeof CODECS)[number];
const MAGIC = new TextEncoder().encode('PAR1');

/** One form of a leaf. All are written for as long as they hold its values, and the footer names the first that did. */
interface Candidate extends WrittenColumn {
  readonly element: SchemaElement;
  readonly chunks: ColumnChunk[];
  readonly values: unknown[];
}

/** A column chunk of each row group, with the entries of the open one. */
interface WrittenLeaf {
  readonly field: Field;
  /** The groups around it, from the root. */
  readonly path: readonly SchemaElement[];
  readonly repetitions: number[];
  readonly definitions: number[];
  candidates: Candidate[];
}

/** The entries of one form of a leaf, in a row group that is closed. */
interface PendingChunk extends Pick<WrittenLeaf, 'path' | 'repetitions' | 'definitions'> {
  readonly form: Candidate;
  readonly values: unknown[];
}

function leavesIn(field: Field, path: readonly SchemaElement[]): WrittenLeaf[] {
  const { type, element, children } = field;
  if (!type) return children.flatMap((child) => leavesIn(child, [...path, element]));
  const candidates = formsOf(type).map((form) => ({
    ...form,
    element: { ...form.element, ...element },
    chunks: [],
    values: [],
  }));
  return [{ field, path, repetitions: [], definitions: [], candidates }];
}

/** DuckDB knows JSON only by its older mark, on which hyparquet-writer would stringify the text again. */
function inFooter(element: SchemaElement): SchemaElement {
  return element.logical_type?.type === 'JSON' ? { ...element, converted_type: 'JSON' } : element;
}

class ParquetWriter implements FormatWriter {
  private readonly heap: Heap;
  private readonly bytes = new ByteWriter();
  private readonly codec: WrittenCodec;
  private readonly compressors: Record<string, (page: Uint8Array) => Uint8Array>;
  private readonly groupRows: number;
  private readonly groupSizes: number[] = [];
  private readonly root: Field;
  private readonly leaves: readonly WrittenLeaf[];
  private openRows = 0;
  private openBytes = 0;

  constructor({ columns, options, heap }: WriteRequest) {
    this.heap = heap;
    const codec = String(options.take('compression', 'codec') ?? 'snappy').toUpperCase();
    if (!CODECS.includes(codec as WrittenCodec))
      throw new MorselError('UNSUPPORTED', 'The compression of Parquet output must be snappy, zstd or uncompressed');
    this.codec = codec as WrittenCodec;
    this.compressors = { SNAPPY: snappyCompress, ZSTD: (page) => compressZstd(page, heap) };
    this.groupRows = Number(options.text(['row_group_size'], /^[1-9]\d*$/, 'a number of rows') ?? GROUP_ROWS);
    this.root = {
      element: { name: 'root', num_children: columns.length },
      children: columns.map((column) => fieldOf(column)),
    };
    this.leaves = leavesIn(this.root, []);
    this.bytes.appendBytes(MAGIC);
  }

  append({ columns, rowCount }: Chunk, scratch: Scratch): Iterable<Uint8Array> {
    const shredded = columns.flatMap((column) => shred(column.flat(), rowCount, scratch));
    for (const [position, { vector, count, rows, repetitions, definitions }] of shredded.entries()) {
      const leaf = this.leaves[position];
      this.openBytes += rows.length * BYTES_PER_VALUE;
      if (isString(vector.type))
        this.openBytes += scratch.heap.kernels.packedStringBytes(vector.data, vector.validity, count);
      for (const level of repetitions) leaf.repetitions.push(level);
      for (const level of definitions) leaf.definitions.push(level);
      leaf.candidates = leaf.candidates.filter((form) => {
        const values = form.valuesOf(vector, count, scratch);
        for (const row of rows) form.values.push(row < 0 ? null : values[row]);
        return !values.includes(undefined);
      });
    }
    this.openRows += rowCount;
    return this.openRows >= this.groupRows || this.openBytes >= MAX_GROUP_BYTES ? this.closeGroup() : [];
  }

  *finish(): Generator<Uint8Array> {
    if (this.openRows > 0) yield* this.closeGroup();
    const chosen = this.leaves.map(({ candidates: [first] }) => first);
    const elements = new Map(this.leaves.map(({ field }, position) => [field, inFooter(chosen[position].element)]));
    const schemaOf = (field: Field): SchemaElement[] => [
      elements.get(field) ?? field.element,
      ...field.children.flatMap(schemaOf),
    ];
    const asText = this.leaves.flatMap(({ field: { type } }, position) =>
      type && isInterval(type) && chosen[position].element.type === 'BYTE_ARRAY' ? position : [],
    );
    const groups = this.groupSizes.map((rowCount, group) => {
      const columns = chosen.map(({ chunks }) => chunks[group]);
      const size = columns.reduce((total, { meta_data }) => total + (meta_data?.total_uncompressed_size ?? 0n), 0n);
      return { columns, num_rows: BigInt(rowCount), total_byte_size: size };
    });
    writeMetadata(this.bytes, {
      version: 2,
      created_by: 'morseldb',
      schema: schemaOf(this.root),
      num_rows: groups.reduce((total, { num_rows }) => total + num_rows, 0n),
      row_groups: groups,
      key_value_metadata: asText.length > 0 ? [{ key: INTERVALS_AS_TEXT, value: asText.join() }] : undefined,
      metadata_length: 0,
    });
    this.bytes.appendBytes(MAGIC);
    yield this.takeBytes();
  }

  /** The values are set aside now, and each column is encoded when its bytes are asked for. */
  private closeGroup(): Iterable<Uint8Array> {
    const pending = this.leaves.flatMap(({ path, repetitions, definitions, candidates }) => {
      const levels = { path, repetitions: repetitions.splice(0), definitions: definitions.splice(0) };
      return candidates.map((form) => ({ ...levels, form, values: form.values.splice(0) }));
    });
    this.groupSizes.push(this.openRows);
    this.openRows = this.openBytes = 0;
    return this.encode(pending);
  }

  private *encode(pending: PendingChunk[]): Generator<Uint8Array> {
    for (let next = pending.shift(); next; next = pending.shift()) {
      const { form, path, values, repetitions, definitions } = next;
      const { element } = form;
      const schemaPath = [...path, element];
      const column = {
        columnName: element.name,
        element,
        schemaPath,
        codec: this.codec,
        compressors: this.compressors,
        // Intervals have no order in Parquet.
        stats: element.converted_type !== 'INTERVAL',
        pageSize: PAGE_BYTES,
        columnIndex: false,
        offsetIndex: false,
        // The writer's dictionaries take -0 for 0, so a column with one is written plain.
        encoding: values.some((value) => Object.is(value, -0)) ? ('PLAIN' as const) : undefined,
      };
      const maxDefinitionLevel = schemaPath.slice(1).filter((field) => field.repetition_type !== 'REQUIRED').length;
      const pageData = { values, definitionLevels: definitions, repetitionLevels: repetitions, maxDefinitionLevel };
      form.chunks.push(writeChecksummedChunk({ writer: this.bytes, column, pageData }, this.heap));
      yield this.takeBytes();
    }
  }

  /** The writer's `offset` goes on counting. */
  private takeBytes(): Uint8Array {
    const bytes = this.bytes.getBytes().slice();
    this.bytes.index = 0;
    return bytes;
  }
}

export function parquetWriter(request: WriteRequest): FormatWriter {
  return new ParquetWriter(request);
}
