import { castVector } from '../../expr/cast.js';
import { asDecimal, isExact } from '../../expr/exact-type.js';
import { firstLossByParts } from '../../expr/nested-loss.js';
import { partsOf } from '../../types/nested-type.js';
import { type Column, formatValue, isFloating, isText, sameType, typeText, VARCHAR } from '../../types/sql-type.js';
import { Chunk } from '../../wasm/chunk.js';
import type { ChunkReader, Input, ReadRequest } from '../../wasm/chunk-reader.js';
import type { Scratch } from '../../wasm/scratch.js';
import { nullVector, readValue, vectorOf } from '../../wasm/values.js';
import { ConstantVector, type FlatVector, type Vector } from '../../wasm/vector.js';
import type { FileInput } from './file-input.js';
import type { KeyUse } from './key-use.js';
import type { Source } from './source.js';
import { withFields } from './struct-fields.js';

export interface Member {
  readonly source: Source;
  readonly input: FileInput;
  /** Where it has each of the columns that are in any of the files, or -1. */
  readonly positions: readonly number[];
  /** For each of the set's columns that its path gives in its place, the text of the value. */
  readonly constants: readonly (string | null | undefined)[];
}

/** A column, or a field of a struct. */
interface Readable extends Column {
  /** The column's position, and the names of the fields down to it. */
  readonly root: number;
  readonly path: readonly string[];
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

/** Where a file has each of these, or -1. Its structs may have other fields than those of the set. */
function positionsIn(own: readonly Readable[], { positions }: Member, wanted: readonly Readable[]): number[] {
  const byPath = new Map(own.map(({ root, path }, position) => [JSON.stringify([root, path]), position]));
  return wanted.map(({ root, path }) => byPath.get(JSON.stringify([positions[root], path])) ?? -1);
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
    private readonly request: ReadRequest,
  ) {}

  get isDone(): boolean {
    return this.next === this.set.members.length && this.current?.reader.isDone === true;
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
    const vectors = this.request.columns.map((index): Vector => {
      const column = this.set.readable[index];
      const text = member.constants[index];
      if (typeof text === 'string')
        return new ConstantVector(pathValue(text, column, scratch, member.source), rowCount, scratch);
      const vector: Vector | undefined = chunk.columns[read.indexOf(positions[index])];
      if (!vector) return nullVector(scratch, column.type, rowCount);
      return sameType(vector.type, column.type) ? vector : widen(vector, column, rowCount, scratch, member.source);
    });
    return new Chunk(vectors, rowCount);
  }

  close(): void {
    this.current?.reader.close();
  }

  private openNext(): void {
    const { request, current } = this;
    const member = this.set.members[this.next++];
    this.close();
    this.current = undefined;
    if (current) request.heap.free(current.arena);
    const { readable } = this.set;
    const ownReadable = readableIn(member.input.columns);
    const positions = positionsIn(ownReadable, member, readable);
    const read = request.columns.map((index) => positions[index]).filter((position) => position >= 0);
    const hints = request.hints?.flatMap((hint) => {
      const column = positions[hint.column];
      const own: Column | undefined = ownReadable[column];
      return own && sameType(own.type, readable[hint.column].type) ? { ...hint, column } : [];
    });
    const arena = request.heap.createArena(request.arena);
    this.current = {
      member,
      positions,
      read,
      arena,
      reader: member.input.open({ ...request, arena, columns: read, hints }),
    };
  }
}

/** Other files may have set the type, so the text need not fit it. A cast would round a fraction that is too long. */
function pathValue(text: string, { name, type }: Column, scratch: Scratch, source: Source): FlatVector {
  const value = castVector(vectorOf(scratch, VARCHAR, [text]), type, true, 1, scratch);
  const fractionDigits = /\.(\d*[1-9])/.exec(text)?.[1].length ?? 0;
  const isRounded = isExact(type) && fractionDigits > asDecimal(type).scale;
  if (!isRounded && readValue(scratch.heap, value, 0) !== null) return value;
  throw source.error('CONVERSION', `its path has "${text}" for "${name}", which is ${typeText(type)} in other files`);
}

/** A DOUBLE can round a long number, which is an error here. */
function widen(vector: Vector, { name, type }: Column, count: number, scratch: Scratch, source: Source): Vector {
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
  readonly readable: readonly Readable[];

  constructor(
    readonly name: string,
    readonly columns: readonly Column[],
    readonly members: readonly Member[],
    readonly keyUse?: KeyUse,
  ) {
    this.estimatedRows = members.reduce((rows, { input }) => rows + input.estimatedRows, 0);
    this.readsFields = members.every(({ input }) => input.readsFields);
    this.readable = readableIn(columns);
  }

  open(request: ReadRequest): ChunkReader {
    for (const { source, input, positions } of this.members) {
      const refused = request.columns
        .map((index) => input.columns[positions[this.readable[index].root]])
        .find((column) => column?.unsupported);
      if (refused)
        throw source.error(
          'UNSUPPORTED',
          `column "${refused.name}" is ${refused.unsupported}, which is not supported. Select the other columns by name`,
        );
    }
    return new FileSetReader(this, request);
  }
}
