import { widensTo } from '../../expr/coercion.js';
import { asDecimal, isExact } from '../../expr/exact-type.js';
import type { OptionValue } from '../../sql/ast.js';
import {
  type Column,
  DOUBLE,
  decimal,
  isFloating,
  isInteger,
  MAX_DECIMAL_PRECISION,
  type SqlType,
  sameType,
  typeText,
  VARCHAR,
} from '../../types/sql-type.js';
import type { FileInput, FileRequest } from './file-input.js';
import { formatOf, isGzipped } from './file-kind.js';
import { FileOptions } from './file-options.js';
import { FileSet } from './file-set.js';
import type { FileStore } from './file-store.js';
import { Source } from './source.js';

export interface FileSetRequest extends Pick<FileRequest, 'declared' | 'heap' | 'pacer'> {
  readonly store: FileStore;
  /** Each may be a glob. */
  readonly paths: readonly string[];
  readonly format?: string;
  readonly options: Iterable<readonly [string, OptionValue]>;
}

interface Opened {
  readonly source: Source;
  readonly input: FileInput;
}

/** A type that holds all the values of both. */
function widerType(left: SqlType, right: SqlType): SqlType | undefined {
  if (sameType(left, right)) return left;
  if ((isFloating(left) || isFloating(right)) && [left, right].every((type) => isFloating(type) || isInteger(type)))
    return DOUBLE;
  if (left.name !== 'DECIMAL' && right.name !== 'DECIMAL')
    return widensTo(left, right.name) ? right : widensTo(right, left.name) ? left : undefined;
  if (!isExact(left) || !isExact(right)) return undefined;
  const [a, b] = [asDecimal(left), asDecimal(right)];
  const scale = Math.max(a.scale, b.scale);
  const precision = Math.max(a.precision - a.scale, b.precision - b.scale) + scale;
  return precision <= MAX_DECIMAL_PRECISION ? decimal(precision, scale) : undefined;
}

/** Columns are matched by name, whatever its case. The second of one name matches the second. */
function keysOf({ columns }: FileInput): string[] {
  const counts = new Map<string, number>();
  return columns.map(({ name }) => {
    const folded = name.toLowerCase();
    counts.set(folded, (counts.get(folded) ?? 0) + 1);
    return `${counts.get(folded)} ${folded}`;
  });
}

/** Without `isText`, types that nothing holds together are an error. With it they give VARCHAR. */
function unite(files: readonly Opened[], isText: boolean): Map<string, Column> {
  const united = new Map<string, Column & { isBlank?: boolean }>();
  for (const { source, input } of files) {
    for (const [position, key] of keysOf(input).entries()) {
      const { name, type, isBlank } = input.columns[position];
      const earlier = united.get(key);
      if (!earlier || earlier.isBlank) united.set(key, { name: earlier?.name ?? name, type, isBlank });
      if (!earlier || earlier.isBlank || isBlank) continue;
      const wider = widerType(earlier.type, type);
      if (!wider && !isText)
        throw source.error(
          'CONVERSION',
          `column "${name}" is ${typeText(type)}, but ${typeText(earlier.type)} in the files before`,
        );
      united.set(key, { name: earlier.name, type: wider ?? VARCHAR });
    }
  }
  return united;
}

export async function openFileSet(request: FileSetRequest): Promise<FileSet> {
  const { store, paths, pacer } = request;
  const options = new FileOptions(request.options);
  const compression = options.take('compression');
  const unionByName = options.flag('union_by_name');
  const hasFilename = options.flag('filename');
  let names: string[] = [];
  for (const path of paths) names = names.concat(await store.expand(path, pacer));
  const format = formatOf(names[0], request.format);
  const { open, isText = false } = format;

  const files: Opened[] = [];
  for (const name of names) {
    await pacer.untilReady();
    const gzip = isGzipped(name, compression);
    const source = new Source(name, await store.open(name), gzip);
    if (formatOf(name, request.format) !== format) throw source.error('IO', `its format is not that of ${names[0]}`);
    files.push({ source, input: await open({ ...request, source, options: options.rest }) });
  }
  // A file without a single byte, as a job leaves for an empty part, has no say in the columns.
  const filled = files.some(({ source }) => source.size > 0) ? files.filter(({ source }) => source.size > 0) : files;
  const united = unite(filled, isText);
  // A table needs a column, and this is what DuckDB calls that of `[]`.
  if (united.size === 0 && format.isSparse) united.set('', { name: 'json', type: VARCHAR });
  const members = [];
  for (const { source, input: inferred } of filled) {
    const keys = keysOf(inferred);
    const ownPositions = new Map(keys.map((key, position) => [key, position]));
    const positions = Array.from(united.keys(), (key) => ownPositions.get(key) ?? -1);
    const missing = [...united.values()][positions.indexOf(-1)];
    if (missing && !unionByName && !format.isSparse)
      throw source.error(
        'IO',
        `it lacks the column "${missing.name}" of other files. Give union_by_name = true to read that as NULL`,
      );
    const asText = inferred.columns.filter(
      ({ type }, position) => type.name !== 'VARCHAR' && united.get(keys[position])?.type.name === 'VARCHAR',
    );
    const textColumns = new Set(asText.map(({ name }) => name));
    const input =
      isText && asText.length > 0 ? await open({ ...request, source, options: options.rest, textColumns }) : inferred;
    members.push({ source, input, positions });
  }
  const columns = Array.from(united.values(), ({ name, type }) => ({ name, type }));
  if (hasFilename) columns.push({ name: 'filename', type: VARCHAR });
  return new FileSet(paths.join(', '), columns, members);
}
