import type { OptionValue } from '../../sql/ast.js';
import { sameType, VARCHAR } from '../../types/sql-type.js';
import { dataFilesOf } from './data-files.js';
import type { FileRequest } from './file-input.js';
import { FileOptions } from './file-options.js';
import { FileSet, type Member } from './file-set.js';
import type { Format } from './formats.js';
import { KeyUse } from './key-use.js';
import { openSources, type SourcesRequest } from './open-sources.js';
import { partitionColumns, partitionsOf } from './path-columns.js';
import { rejectsOf } from './rejects.js';
import { keysOf, type Opened, unite } from './unite-columns.js';

export interface FileSetRequest extends SourcesRequest, Pick<FileRequest, 'declared' | 'heap' | 'pacer'> {
  /** Each may be a glob. */
  readonly paths: readonly string[];
  readonly options: Iterable<readonly [string, OptionValue]>;
}

function reconciled<File extends Opened>({ reconcile }: Format, files: File[]): File[] {
  return reconcile?.(files.map(({ input }) => input)).map((input, index) => ({ ...files[index], input })) ?? files;
}

export async function openFileSet(request: FileSetRequest): Promise<FileSet> {
  const { store, paths, pacer } = request;
  const options = new FileOptions(request.options);
  const compression = options.take('compression');
  const unionByName = options.flag('union_by_name');
  const hasFilename = options.flag('filename');
  const readsPartitions = options.flag('hive_partitioning', !request.declared);
  let names: string[] = [];
  for (const path of paths) names = names.concat(await dataFilesOf(store, path, pacer));
  const { format, sources } = await openSources(request, names, compression);
  const { open, isText = false } = format;
  const listsRejects = isText && !request.declared && options.flag('rejects');
  if (listsRejects) options.rest.set('ignore_errors', true);

  const keyUse = request.declared && new KeyUse(request.declared);
  const shared = { ...request, options: options.rest, keyUse };
  const files: Opened[] = [];
  for await (const source of sources) {
    await pacer.untilReady();
    files.push({ source, input: await open({ ...shared, source }) });
  }
  // A file without a single byte, as a job leaves for an empty part, has no say in the columns.
  const hasBytes = files.some(({ source }) => source.size > 0);
  const filled = reconciled(format, hasBytes ? files.filter(({ source }) => source.size > 0) : files);
  const united = unite(filled, isText || unionByName);
  // A table needs a column, and this is what DuckDB calls that of `[]`.
  if (united.size === 0 && format.isSparse) united.set('', { name: 'json', type: VARCHAR });
  const ownNames = new Set(Array.from(united.values(), ({ name }) => name.toLowerCase()));
  const partitions = partitionsOf(filled.map(({ source }) => (readsPartitions ? source.name : '')));
  const filename = { name: 'filename', type: VARCHAR };
  const columns = [
    ...Array.from(united.values(), ({ name, type }) => ({ name, type })),
    ...(hasFilename ? [filename] : []),
    ...partitionColumns(partitions).filter(({ name }) => !ownNames.has(name.toLowerCase())),
  ];
  const members: Member[] = [];
  for (const [index, { source, input: inferred }] of filled.entries()) {
    const keys = keysOf(inferred);
    const ownPositions = new Map(keys.map((key, position) => [key, position]));
    const positions = Array.from(united.keys(), (key) => ownPositions.get(key) ?? -1);
    const constants = columns.map((column, position) => {
      if (positions[position] >= 0) return undefined;
      return column === filename ? source.fullName : partitions[index].get(column.name.toLowerCase())?.text;
    });
    const missing = columns.find((_, position) => positions[position] < 0 && constants[position] === undefined);
    if (missing && !unionByName && !format.isSparse)
      throw source.error(
        'IO',
        `it lacks the column "${missing.name}" of other files. Give union_by_name = true to read that as NULL`,
      );
    const asText = inferred.columns.filter(
      ({ type }, position) => !sameType(type, VARCHAR) && sameType(united.get(keys[position])?.type ?? type, VARCHAR),
    );
    const textColumns = new Set(asText.map(({ name }) => name));
    const input = isText && asText.length > 0 ? await open({ ...shared, source, textColumns }) : inferred;
    members.push({ source, input, positions, constants });
  }
  const set = new FileSet(paths.join(', '), columns, reconciled(format, members), keyUse);
  return listsRejects ? rejectsOf(set) : set;
}
