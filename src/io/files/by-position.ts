import type { FileInput, FileRequest } from './file-input.js';

/** For `COPY`, the file's columns take the names of the table's, in order. */
export function byPosition(input: FileInput, { source, declared }: FileRequest): FileInput {
  if (!declared) return input;
  const { columns } = input;
  if (columns.length !== declared.length)
    throw source.error(
      'BINDER',
      `it has ${columns.length} columns, but COPY fills ${declared.length}. Use INSERT with a SELECT to choose among them`,
    );
  return { ...input, columns: columns.map((column, position) => ({ ...column, name: declared[position].name })) };
}
