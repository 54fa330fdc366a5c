import { IS_TRUE } from '../../bindings/generated.js';
import { castVector } from '../../expr/cast.js';
import type { OptionValue } from '../../sql/ast.js';
import { harmless } from '../../sql/source-error.js';
import { MorselError } from '../../types/errors.js';
import { didYouMean } from '../../types/nearest-match.js';
import { type Column, isNested, VARCHAR } from '../../types/sql-type.js';
import { Chunk } from '../../wasm/chunk.js';
import type { Scratch } from '../../wasm/scratch.js';
import { Selection } from '../../wasm/selection.js';
import { readValue } from '../../wasm/values.js';
import type { FlatVector } from '../../wasm/vector.js';
import { compareVectors } from '../../wasm/vector-operations.js';
import { folderOf } from '../files/path-columns.js';
import type { FormatWriter } from './format-writer.js';

/** The positions of the columns that `PARTITION_BY` names. */
export function partitionKeysOf(named: OptionValue, columns: readonly Column[]): number[] {
  const names = columns.map(({ name }) => name);
  const keys = [named].flat().map((name) => {
    const key = names.findIndex((own) => own.toLowerCase() === String(name).toLowerCase());
    const problem = `PARTITION_BY names "${name}", which is no column.${didYouMean(String(name), names)}`;
    if (key < 0) throw new MorselError('BINDER', harmless(problem));
    if (isNested(columns[key].type)) throw new MorselError('UNSUPPORTED', 'PARTITION_BY cannot take a nested column');
    return key;
  });
  if (keys.length === 0 || new Set(keys).size < keys.length)
    throw new MorselError('BINDER', 'PARTITION_BY must name some columns, each of them once');
  return keys;
}

/** The first row, and each row whose keys differ from the keys of the row before. */
function runStartsOf(keys: readonly FlatVector[], rowCount: number, scratch: Scratch): number[] {
  const { heap } = scratch;
  const count = rowCount - 1;
  const [later, differs, rows] = [
    Selection.range(1, count, scratch),
    scratch.allocate(count * 4),
    scratch.allocate(count * 4),
  ];
  const starts = keys.flatMap((key) => {
    compareVectors('IS DISTINCT FROM', key, key.select(later).flat(), count, differs, heap);
    const length = heap.kernels.keepRows(IS_TRUE, differs, 0, 0, count, rows);
    return Array.from({ length }, (_, at) => heap.get(rows + at * 4) + 1);
  });
  return [...new Set([0, ...starts])].sort((left, right) => left - right);
}

export interface PartitionRequest {
  readonly columns: readonly Column[];
  readonly keys: readonly number[];
  /** The positions of the columns that the files get. */
  readonly written: readonly number[];
  startWriter(): FormatWriter;
  /** This is called as the pieces are taken, before the first piece of each file. */
  startFile(folder: string): void;
}

/** Writes a file for each run of rows with the same keys. The rows come sorted by those, so one file is open at a time. */
export class PartitionWriter implements FormatWriter {
  private current?: { readonly folder: string; readonly writer: FormatWriter };

  constructor(private readonly request: PartitionRequest) {}

  append(chunk: Chunk, scratch: Scratch): Iterable<Uint8Array> {
    const { columns, keys, written } = this.request;
    const { rowCount } = chunk;
    const texts = keys.map((key) => castVector(chunk.columns[key].flat(), VARCHAR, false, rowCount, scratch));
    const rows = new Chunk(
      written.map((column) => chunk.columns[column]),
      rowCount,
    );
    const starts = runStartsOf(texts, rowCount, scratch);
    const parts: (Iterable<Uint8Array> | string)[] = [];
    for (const [run, start] of starts.entries()) {
      const textOf = (at: number): string | null => readValue(scratch.heap, texts[at], start) as string | null;
      const folder = keys.map((key, at) => folderOf({ name: columns[key].name, text: textOf(at) })).join('/');
      if (this.current?.folder !== folder) {
        parts.push(this.finish(), folder);
        this.current = { folder, writer: this.request.startWriter() };
      }
      const own = rows.select(Selection.range(start, (starts[run + 1] ?? rowCount) - start, scratch));
      parts.push(this.current.writer.append(own, scratch));
    }
    return this.piecesOf(parts);
  }

  finish(): Iterable<Uint8Array> {
    return this.current?.writer.finish() ?? [];
  }

  private *piecesOf(parts: readonly (Iterable<Uint8Array> | string)[]): Generator<Uint8Array> {
    for (const part of parts) {
      if (typeof part === 'string') this.request.startFile(part);
      else yield* part;
    }
  }
}
