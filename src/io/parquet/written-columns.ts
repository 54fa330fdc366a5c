import type { writeColumn } from 'hyparquet-writer/src/column.js';
import { formatText } from '../../expr/text-conversion.js';
import { fieldsOf } from '../../types/interval.js';
import type { SqlType } from '../../types/sql-type.js';
import { MAX_I64_DIGITS } from '../../wasm/physical.js';
import type { Scratch } from '../../wasm/scratch.js';
import { readValue } from '../../wasm/values.js';
import type { FlatVector } from '../../wasm/vector.js';
import { isNullAt } from '../../wasm/vector-operations.js';

/** The writer has a version of hyparquet of its own, and so of these types. */
export type SchemaElement = Parameters<typeof writeColumn>[0]['column']['element'];
export type ColumnChunk = ReturnType<typeof writeColumn>['chunk'];

type Element = Omit<SchemaElement, 'name'>;

/** How a column is declared, and its values as hyparquet-writer takes them. */
export interface WrittenColumn {
  readonly element: Element;
  /** `undefined` for a value that this form cannot hold. */
  valuesOf(vector: FlatVector, count: number, scratch: Scratch): unknown[];
}

const MAX_I32_DIGITS = 9;
const TEXT: Element = { type: 'BYTE_ARRAY', converted_type: 'UTF8', logical_type: { type: 'STRING' } };

/** Views of one copy, since bytes need no decoding and no encoding. */
function bytesOf(vector: FlatVector, count: number, scratch: Scratch): (Uint8Array | null)[] {
  const { heap } = scratch;
  const byteLength = heap.kernels.packedStringBytes(vector.data, vector.validity, count);
  const packed = scratch.allocate(byteLength + 16);
  const offsets = scratch.allocateZeroed((count + 1) * 4);
  heap.kernels.packStrings(vector.data, vector.validity, count, packed, offsets + 4, 0);
  const bytes = heap.u8.slice(packed, packed + byteLength);
  return Array.from({ length: count }, (_, row) =>
    isNullAt(vector, row, heap) ? null : bytes.subarray(heap.get(offsets + row * 4), heap.get(offsets + row * 4 + 4)),
  );
}

function written(element: Element, convert: (value: never) => unknown = (value) => value): WrittenColumn {
  return {
    element,
    valuesOf: (vector, count, { heap }) =>
      Array.from({ length: count }, (_, row) => {
        const value = readValue(heap, vector, row);
        return value === null ? null : convert(value as never);
      }),
  };
}

function intervalBytes(interval: bigint): Uint8Array | undefined {
  const [months, days, microseconds] = fieldsOf(interval);
  const fields = [months, days, microseconds / 1000n];
  if (microseconds % 1000n !== 0n || fields.some((field) => field < 0n || field >= 2n ** 32n)) return undefined;
  return new Uint8Array(Uint32Array.from(fields, Number).buffer);
}

/** The forms that a type can take in a file, the best first. The last holds every value. */
export function formsOf(type: SqlType): WrittenColumn[] {
  switch (type.name) {
    case 'BOOLEAN':
      return [written({ type: 'BOOLEAN' }, Boolean)];
    case 'TINYINT':
      return [written({ type: 'INT32', converted_type: 'INT_8' })];
    case 'SMALLINT':
      return [written({ type: 'INT32', converted_type: 'INT_16' })];
    case 'NULL':
    case 'INTEGER':
      return [written({ type: 'INT32' })];
    case 'BIGINT':
      return [written({ type: 'INT64' })];
    case 'FLOAT':
    case 'DOUBLE':
      return [written({ type: type.name })];
    case 'DECIMAL': {
      const { precision, scale } = type;
      const stored: Element =
        precision > MAX_I64_DIGITS
          ? { type: 'FIXED_LEN_BYTE_ARRAY', type_length: 16 }
          : { type: precision > MAX_I32_DIGITS ? 'INT64' : 'INT32' };
      return [
        written({
          ...stored,
          converted_type: 'DECIMAL',
          precision,
          scale,
          logical_type: { type: 'DECIMAL', precision, scale },
        }),
      ];
    }
    case 'VARCHAR':
      return [{ element: TEXT, valuesOf: bytesOf }];
    case 'BLOB':
      return [{ element: { type: 'BYTE_ARRAY' }, valuesOf: bytesOf }];
    case 'DATE':
      return [written({ type: 'INT32', converted_type: 'DATE' })];
    case 'TIME':
      return [written({ type: 'INT64', logical_type: { type: 'TIME', isAdjustedToUTC: false, unit: 'MICROS' } })];
    case 'TIMESTAMP':
    case 'TIMESTAMPTZ': {
      const isAdjustedToUTC = type.name === 'TIMESTAMPTZ';
      return [written({ type: 'INT64', logical_type: { type: 'TIMESTAMP', isAdjustedToUTC, unit: 'MICROS' } })];
    }
    case 'INTERVAL':
      return [
        written({ type: 'FIXED_LEN_BYTE_ARRAY', type_length: 12, converted_type: 'INTERVAL' }, intervalBytes),
        {
          element: TEXT,
          valuesOf: (vector, count, scratch) => bytesOf(formatText(vector, count, scratch), count, scratch),
        },
      ];
  }
}
