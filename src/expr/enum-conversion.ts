// Between an ENUM and its labels. Each chunk gets its own copy of them, which pays only if they are few beside its rows.

import type { EnumType, SqlType } from '../types/sql-type.js';
import { isEnum, VARCHAR } from '../types/sql-type.js';
import { encodeStrings } from '../wasm/encode-strings.js';
import type { Scratch } from '../wasm/scratch.js';
import { DictionaryVector, FlatVector } from '../wasm/vector.js';
import { byKernel, type Conversion } from './conversion.js';
import { ValueSet } from './value-set.js';

export function hasFewLabels(type: SqlType, rowCount: number): boolean {
  return isEnum(type) && type.labels.length <= rowCount;
}

export const findLabels: Conversion['run'] = byKernel((cast, orNull) =>
  new ValueSet(VARCHAR, (cast.type as EnumType).labels, cast.scratch).find(cast, orNull),
);

export function labelsOf({ type, data, validity }: FlatVector, count: number, scratch: Scratch): FlatVector {
  const { kernels } = scratch.heap;
  const { labels } = type as EnumType;
  // A NULL row may hold any code, so it is given that of an empty entry.
  const codes = scratch.allocate(count * 8);
  kernels.resizeIntegers(data, 4, false, count, codes, 8);
  kernels.renumberCodes(codes, validity, count, labels.length, codes);
  const entries = new FlatVector(VARCHAR, encodeStrings(['', ...labels], scratch), 0);
  return new FlatVector(VARCHAR, new DictionaryVector(entries, codes, count, scratch).flat().data, validity);
}
