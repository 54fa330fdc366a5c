import type { SqlType } from '../types/sql-type.js';
import type { Scratch } from '../wasm/scratch.js';
import { FlatVector } from '../wasm/vector.js';
import { Invocation } from './invocation.js';

export interface Converted {
  readonly vector: FlatVector;
  /** The first row that does not convert, or -1. */
  readonly failedRow: number;
}

/** How the types of one family are cast to those of another. */
export interface Conversion {
  canFail(from: SqlType, to: SqlType): boolean;
  /** Whether it can round a value, or drop a part of it, without failing. */
  canLose(from: SqlType, to: SqlType): boolean;
  /** Why a value fails, where there is only one reason. */
  readonly failure?: string;
  /** With `orNull`, a value that does not convert becomes NULL. */
  run(source: FlatVector, type: SqlType, orNull: boolean, count: number, scratch: Scratch): Converted;
}

/** Makes a conversion's `run` from a call of a kernel, which returns the row that failed, or -1. */
export function byKernel(convert: (cast: Invocation, orNull: boolean) => number): Conversion['run'] {
  return (source, type, orNull, count, scratch) => {
    const cast = new Invocation({ kind: 'cast', type, orNull, args: [] }, [source], count, scratch);
    if (orNull) cast.writableValidity();
    const failedRow = convert(cast, orNull);
    return { vector: cast.result(), failedRow };
  };
}

/** The `run` of a conversion where a vector of one type is, as it stands, a vector of the other. */
export function relabel({ data, validity }: FlatVector, type: SqlType): Converted {
  return { vector: new FlatVector(type, data, validity), failedRow: -1 };
}
