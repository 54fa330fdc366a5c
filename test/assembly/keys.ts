import fc from 'fast-check';
import { KeyCodec } from '../../src/storage/key-codec.js';
import { vectorOf } from '../../src/wasm/values.js';
import { heap } from './memory.js';
import { domains, withNulls } from './values.js';

/** Key columns of any type and direction, each with the values to draw from. */
export const sortKeyColumns = fc
  .array(fc.tuple(withNulls(domains), fc.boolean(), fc.boolean()), { minLength: 1, maxLength: 3 })
  .map((parts) =>
    parts.map(([domain, descending, nullsFirst], column) => ({ ...domain, column, descending, nullsFirst })),
  );

export function encodeKeys(scratch, key, columns) {
  const count = columns[0].length;
  const vectors = columns.map((values, column) => vectorOf(scratch, key[column].type, values));
  const codec = KeyCodec.forValues(heap, scratch, key, vectors, count);
  const keys = scratch.allocate(count * codec.keyBytes);
  codec.encode(vectors, count, keys, scratch);
  return { codec, keys };
}
