import { castVector } from '../../expr/cast.js';
import { asDecimal, isExact } from '../../expr/exact-type.js';
import { firstLossByParts } from '../../expr/nested-loss.js';
import { aheadOfRows } from '../../types/errors.js';
import { partsOf } from '../../types/nested-type.js';
import {
  type Column,
  formatValue,
  isFloating,
  isText,
  sameType,
  typeText,
  VARCHAR,
  widthOf,
} from '../../types/sql-type.js';
import { Chunk } from '../../wasm/chunk.js';
import type { ChunkReader, Input, InputStatistics, ReadRequest } from '../../wasm/chunk-reader.js';
import { Scratch } from '../../wasm/scratch.js';
import { nullVector, readValue, vectorOf } from '../../wasm/values.js';
import { ConstantVector, type FlatVector, type Vector } from '../../wasm/vector.js';
import type { FileInput } from './file-input.js';
import type { KeyUse } from './key-use.js';
import type { NamedFile, Source } from './source.js';
import { withFields } from './struct-fields.js';
import { joinSummaries, statisticsFrom } from './summaries.js';

export interface Member {
  readonly source: Source;
  readonly input: FileInput;
  /** Where it has each of the columns that are in any of the files, or -1. */
  readonly positions: readonly number[];
  /** For each of the set's columns that its path gives in its place, the text of the value. */
  readonly constants: readonly (string | null | undefined)[];
}

/** The files of a set that are known only by their paths. */
export interface Unopened {
  readonly files: readonly (Pick<Member, 'constants'> & { readonly position: number; readonly source: NamedFile })[];
  /** Gives a set that has the files at these positions too. Its columns may be wider. */
  open(positions: readonly number[]): Promise<FileSet>;
}

/** A column, or a field of a struct. */
interface Readable extends Column {
  /** The column's position, and the names of the fields down to it. */
  readonly root: number;
  readonly path: readonly string[];
}

/** What can be read of a file, and where that has each of the set's readable columns. */
interface Layout {
  readonly own: readonly Readable[];
  readonly positions: readonly number[];
}

function readableIn(columns: readonly Column[]): Readable[] {
  return withFields(
    columns.map(({ name, type }, root): Readable => ({ name, type, root, path: [] })),
    ({ name, type, root, path }) =>
      partsOf(type).map((field) => ({
        name: `${name}.${field.name}`,
        type: field.type,
        root,
        path: [...path, field.name.toLowerCase()],
      })),
  );
}

/** Reads the files one after another, each with an arena of its own, so that memory does not grow with their number. */
class FileSetReader implements ChunkReader {
  private next = 0;
  private current?: {
    member: Member;
    reader: ChunkReader;
    arena: number;
    positions: readonly number[];
    read: readonly number[];
  };

  constructor(
    private readonly set: FileSet,
    private readonly members: readonly Member[],
    private readonly request: ReadRequest,
  ) {}

  get isDone(): boolean {
    return this.next === this.members.length && this.current?.reader.isDone !== false;
  }

  get isReady(): boolean {
    return !this.current || this.current.reader.isDone || this.current.reader.isReady;
  }

  read(scratch: Scratch, maxRows: number): Chunk | undefined {
    if (!this.current || this.current.reader.isDone) return void this.openNext();
    const { member, reader, positions, read } = this.current;
    const chunk = reader.read(scratch, maxRows);
    if (this.isDone) this.set.keyUse?.check();
    if (!chunk) return undefined;
    const { rowCount } = chunk;
    const vectors = this.request.columns.map((index) => {
      const own: Vector | undefined = chunk.columns[read.indexOf(positions[index])];
      return columnOfSet(own, member.constants[index], this.set.readable[index], rowCount, scratch, member.source);
    });
    return new Chunk(vectors, rowCount);
  }

  close(): void {
    this.current?.reader.close();
  }

  private openNext(): void {
    const { request, current } = this;
    const member = this.members[this.next++];
    this.close();
    this.current = undefined;
    if (current) request.heap.free(current.arena);
    const positions = this.set.positionsIn(member);
    const read = request.columns.map((index) => positions[index]).filter((position) => position >= 0);
    const arena = request.heap.createArena(request.arena);
    this.current = {
      member,
      positions,
      read,
      arena,
      reader: member.input.open({ ...request, arena, columns: read, hints: undefined, mayPass: undefined }),
    };
  }
}

/** A column of the set in rows of one file: the `text` of its path, what it has of its `own`, or else NULL. */
export function columnOfSet(
  own: Vector | undefined,
  text: string | null | undefined,
  column: Column,
  rowCount: number,
  scratch: Scratch,
  source: NamedFile,
): Vector {
  if (typeof text === 'string') return new ConstantVector(pathValue(text, column, scratch, source), rowCount, scratch);
  if (!own) return nullVector(scratch, column.type, rowCount);
  return sameType(own.type, column.type) ? own : widen(own, column, rowCount, scratch, source);
}

/** Other files may have set the type, so the text need not fit it. A cast would round a fraction that is too long. */
function pathValue(text: string, { name, type }: Column, scratch: Scratch, source: NamedFile): FlatVector {
  const value = castVector(vectorOf(scratch, VARCHAR, [text]), type, true, 1, scratch);
  const fractionDigits = /\.(\d*[1-9])/.exec(text)?.[1].length ?? 0;
  const isRounded = isExact(type) && fractionDigits > asDecimal(type).scale;
  if (!isRounded && readValue(scratch.heap, value, 0) !== null) return value;
  throw source.error('CONVERSION', `its path has "${text}" for "${name}", which is ${typeText(type)} in other files`);
}

/** A DOUBLE can round a long number, which is an error here. */
function widen(vector: Vector, { name, type }: Column, count: number, scratch: Scratch, source: NamedFile): Vector {
  const flat = vector.flat();
  const row = isText(type) ? -1 : firstLossByParts(flat, type, count, scratch, (_, to) => isFloating(to));
  if (row < 0) return castVector(flat, type, false, count, scratch);
  const value = formatValue(flat.type, readValue(scratch.heap, flat, row));
  throw source.error('CONVERSION', `${value} in column "${name}" would be rounded in the DOUBLE of other files`);
}

/** The files of one source, as one table. */
export class FileSet implements Input {
  readonly estimatedRows: number;
  readonly readsFields: boolean;
  readonly isParquet: boolean;
  readonly isPartial: boolean;
  readonly readable: readonly Readable[];
  private readonly statistics = new Map<number, InputStatistics | undefined>();
  /** The layouts are cached by a file's columns, which other files may share. */
  private readonly layouts = new Map<FileInput['columns'], Layout>();

  constructor(
    readonly name: string,
    readonly columns: readonly Column[],
    readonly members: readonly Member[],
    readonly keyUse?: KeyUse,
    readonly unopened?: Unopened,
  ) {
    const rowCount = members.reduce((rows, { input }) => rows + input.estimatedRows, 0);
    this.isPartial = unopened !== undefined;
    this.estimatedRows = unopened ? Math.ceil(rowCount * (1 + unopened.files.length / members.length)) : rowCount;
    this.readsFields = members.every(({ input }) => input.readsFields);
    this.isParquet = members.every(({ input }) => input.isParquet);
    this.readable = readableIn(columns);
  }

  /** Where a file has each of the readable columns, or -1. Its structs may have other fields than those of the set. */
  positionsIn(member: Member): readonly number[] {
    return this.layoutOf(member).positions;
  }

  statisticsOf(column: number): InputStatistics | undefined {
    if (!this.statistics.has(column)) this.statistics.set(column, this.measure(column));
    return this.statistics.get(column);
  }

  open(request: ReadRequest): ChunkReader {
    return new FileSetReader(this, this.membersFor(request), request);
  }

  /** The files whose paths leave a row a chance to pass. It refuses a column that one of those cannot give. */
  membersFor(request: Omit<ReadRequest, 'wake'>): Member[] {
    const scratch = new Scratch(request.heap, request.arena);
    const members = this.members.filter((member) => {
      scratch.reset();
      const positions = this.positionsIn(member);
      const constants = request.columns.map((index) =>
        positions[index] < 0
          ? aheadOfRows(() =>
              columnOfSet(undefined, member.constants[index], this.readable[index], 1, scratch, member.source),
            )
          : undefined,
      );
      return request.mayPass?.(constants, scratch) !== false;
    });
    scratch.release();
    for (const { source, input, positions } of members) {
      const refused = request.columns
        .map((index) => input.columns[positions[this.readable[index].root]])
        .find((column) => column?.unsupported);
      if (refused)
        throw source.error(
          'UNSUPPORTED',
          `column "${refused.name}" is ${refused.unsupported}, which is not supported. Select the other columns by name`,
        );
    }
    return members;
  }

  /** The positions of the unopened files whose paths leave a row a chance to pass. */
  unopenedFor({ heap, arena, columns, mayPass }: Omit<ReadRequest, 'wake'>): number[] {
    const scratch = new Scratch(heap, arena);
    const files = this.unopened?.files.filter(({ constants, source }) => {
      scratch.reset();
      const values = columns.map((index) =>
        constants[index] === undefined
          ? undefined
          : aheadOfRows(() => columnOfSet(undefined, constants[index], this.readable[index], 1, scratch, source)),
      );
      return mayPass?.(values, scratch) !== false;
    });
    return files?.map(({ position }) => position) ?? [];
  }

  private layoutOf({ input: { columns }, positions: roots }: Member): Layout {
    const known = this.layouts.get(columns);
    if (known) return known;
    const own = readableIn(columns);
    const byPath = new Map(own.map(({ root, path }, position) => [JSON.stringify([root, path]), position]));
    const positions = this.readable.map(({ root, path }) => byPath.get(JSON.stringify([roots[root], path])) ?? -1);
    this.layouts.set(columns, { own, positions });
    return { own, positions };
  }

  /** Gives nothing unless every file has the column in the set's type, and tells of it. */
  private measure(column: number): InputStatistics | undefined {
    if (!this.isParquet) return undefined;
    const { type } = this.readable[column];
    const summaries = this.members.map((member) => {
      const { own, positions } = this.layoutOf(member);
      const position = positions[column];
      const isSame = position >= 0 && sameType(own[position].type, type);
      return isSame ? member.input.summaryOf?.(position) : undefined;
    });
    if (!summaries.every((summary) => summary !== undefined)) return undefined;
    return statisticsFrom(joinSummaries(summaries), this.estimatedRows, widthOf(type) <= 8 && !isFloating(type));
  }
}
