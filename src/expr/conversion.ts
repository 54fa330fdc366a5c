import { IS_FALSE, IS_TRUE } from '../bindings/generated.js';
import { MorselError } from '../types/errors.js';
import { type SqlType, typeText, widthOf } from '../types/sql-type.js';
import type { Value } from '../types/value.js';
import { bitmapBytes, type Scratch } from '../wasm/scratch.js';
import { readValue, readValues, vectorOf } from '../wasm/values.js';
import { FlatVector } from '../wasm/vector.js';
import { describeValue } from './describe.js';
import { Invocation } from './invocation.js';

/** An ENUM may have a million labels. */
const MAX_TYPE_TEXT_LENGTH = 300;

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

/** Runs a conversion, and words its failure. */
export function convert(
  { run, failure }: Conversion,
  source: FlatVector,
  type: SqlType,
  orNull: boolean,
  count: number,
  scratch: Scratch,
): FlatVector {
  const { vector, failedRow } = run(source, type, orNull, count, scratch);
  if (failedRow < 0) return vector;
  const value = describeValue(source.type, readValue(scratch.heap, source, failedRow));
  const text = typeText(type);
  const target = text.length > MAX_TYPE_TEXT_LENGTH ? `${text.slice(0, MAX_TYPE_TEXT_LENGTH)}...` : text;
  throw new MorselError('CONVERSION', `Could not convert ${value} to ${target}${failure ? `: ${failure}` : ''}`);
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

/** A conversion that JavaScript computes. `convert` gives nothing for a value that does not convert. */
export function byValue(convert: (value: never, from: SqlType, to: SqlType) => Value | undefined): Conversion {
  return {
    canFail: () => true,
    canLose: () => false,
    run(source, type, orNull, count, scratch) {
      const results = readValues(source, count, scratch).map((value) =>
        value === null ? null : convert(value as never, source.type, type),
      );
      const vector = vectorOf(
        scratch,
        type,
        results.map((result) => result ?? null),
      );
      return { vector, failedRow: orNull ? -1 : results.indexOf(undefined) };
    },
  };
}

/** The `run` of a conversion where a vector of one type is, as it stands, a vector of the other. */
export function relabel({ data, validity }: FlatVector, type: SqlType): Converted {
  return { vector: new FlatVector(type, data, validity), failedRow: -1 };
}

/** As in DuckDB, a cast between unrelated types is bound, and fails at the first value that is not NULL. */
export const ONLY_NULLS: Conversion = {
  canFail: () => true,
  canLose: () => false,
  run: byKernel((cast, orNull) => {
    const { kernels, args, validity, count, out, scratch } = cast;
    cast.validity = scratch.allocateZeroed(bitmapBytes(count));
    const hasValue = !orNull && kernels.keepRows(IS_FALSE | IS_TRUE, args[0].data, validity, 0, count, out) > 0;
    const failedRow = hasValue ? scratch.heap.get(out) : -1;
    kernels.clearBytes(out, count * widthOf(cast.type));
    return failedRow;
  }),
};
