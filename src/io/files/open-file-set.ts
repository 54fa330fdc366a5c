import type { OptionValue } from '../../sql/ast.js';
import { type Column, sameType, VARCHAR } from '../../types/sql-type.js';
import { dataFilesOf } from './data-files.js';
import type { FileInput, FileRequest } from './file-input.js';
import { FileOptions } from './file-options.js';
import { FileSet, type Member, type Unopened } from './file-set.js';
import type { Format } from './formats.js';
import { KeyUse } from './key-use.js';
import { openSources, type SourcesRequest } from './open-sources.js';
import { partitionColumns, partitionsOf } from './path-columns.js';
import { rejectsOf } from './rejects.js';
import { NamedFile, type Source } from './source.js';
import { keysOf, type Opened, unite } from './unite-columns.js';

export interface FileSetRequest extends SourcesRequest, Pick<FileRequest, 'declared' | 'heap' | 'pacer'> {
  /** Each may be a glob. */
  readonly paths: readonly string[];
  readonly options: Iterable<readonly [string, OptionValue]>;
}

/** This is the number of connections that a browser opens to one host. */
const FOOTERS_AT_ONCE = 6;

/** How the files of one source become a table. */
interface Joining {
  readonly name: string;
  readonly format: Format;
  readonly shared: Omit<FileRequest, 'source'>;
  readonly unionByName: boolean;
  readonly hasFilename: boolean;
  readonly readsPartitions: boolean;
}

function reconciled<File extends Opened>({ reconcile }: Format, files: File[]): File[] {
  return reconcile?.(files.map(({ input }) => input)).map((input, index) => ({ ...files[index], input })) ?? files;
}

/** How a file's columns lie among those of all the files. */
interface Layout extends Pick<Member, 'positions'> {
  /** The columns that are VARCHAR only because of other files. */
  readonly textColumns: ReadonlySet<string>;
}

function layoutOf(input: FileInput, united: ReadonlyMap<string, Column>): Layout {
  const keys = keysOf(input);
  const ownPositions = new Map(keys.map((key, position) => [key, position]));
  const asText = input.columns.filter(
    ({ type }, position) => !sameType(type, VARCHAR) && sameType(united.get(keys[position])?.type ?? type, VARCHAR),
  );
  return {
    positions: Array.from(united.keys(), (key) => ownPositions.get(key) ?? -1),
    textColumns: new Set(asText.map(({ name }) => name)),
  };
}

/** Where a condition on their paths may rule files out, only the first is opened, and the set has the others `unopened`. */
export async function openFileSet(request: FileSetRequest): Promise<FileSet> {
  const { store, paths, pacer } = request;
  const options = new FileOptions(request.options);
  const compression = options.take('compression');
  const unionByName = options.flag('union_by_name');
  const hasFilename = options.flag('filename');
  const readsPartitions = options.flag('hive_partitioning', !request.declared);
  let names: string[] = [];
  for (const path of paths) names = names.concat(await dataFilesOf(store, path, pacer));
  const sources = await openSources(request, names, compression);
  const { format } = sources;
  const listsRejects = format.isText && !request.declared && options.flag('rejects');
  if (listsRejects) options.rest.set('ignore_errors', true);

  const keyUse = request.declared && new KeyUse(request.declared);
  const shared = { ...request, options: options.rest, keyUse };
  const joining = { name: paths.join(', '), format, shared, unionByName, hasFilename, readsPartitions };
  const opened = new Map<number, Opened>();
  async function withFilesAt(positions: readonly number[]): Promise<FileSet> {
    const underWay: Promise<void>[] = [];
    let turn = 0;
    for await (const source of sources.at(positions)) {
      await pacer.untilReady();
      const position = positions[turn++];
      const opening = format.open({ ...shared, source }).then((input) => void opened.set(position, { source, input }));
      // A failure is raised when its file's turn comes.
      opening.catch(() => {});
      if (underWay.push(opening) === (format.opensByFooter ? FOOTERS_AT_ONCE : 1)) await underWay.shift();
    }
    for (const opening of underWay) await opening;
    const files = names.flatMap((_, position) => opened.get(position) ?? []);
    const others = names.flatMap((fullName, position) =>
      opened.has(position) ? [] : { position, fullName, name: sources.paths[position] },
    );
    return joinFiles(joining, files, others, withFilesAt);
  }
  const hasPathColumns = hasFilename || (readsPartitions && partitionsOf(sources.paths.slice(0, 1))[0].size > 0);
  const startsWithOne = format.opensByFooter && hasPathColumns && !unionByName && !request.declared;
  const set = await withFilesAt(startsWithOne ? [0] : [...names.keys()]);
  return listsRejects ? rejectsOf(set) : set;
}

async function joinFiles(
  { name, format, shared, unionByName, hasFilename, readsPartitions }: Joining,
  files: Opened[],
  others: readonly (Pick<Source, 'name' | 'fullName'> & { readonly position: number })[],
  openAt: Unopened['open'],
): Promise<FileSet> {
  const { open, isText = false } = format;
  // A file without a single byte, as a job leaves for an empty part, has no say in the columns.
  const hasBytes = files.some(({ source }) => source.size > 0);
  const filled = reconciled(format, hasBytes ? files.filter(({ source }) => source.size > 0) : files);
  const united = unite(filled, isText || unionByName);
  // A table needs a column, and this is what DuckDB calls that of `[]`.
  if (united.size === 0 && format.isSparse) united.set('', { name: 'json', type: VARCHAR });
  const ownNames = new Set(Array.from(united.values(), ({ name }) => name.toLowerCase()));
  const named = [...filled.map(({ source }) => source), ...others];
  const partitions = partitionsOf(named.map((file) => (readsPartitions ? file.name : '')));
  const filename = { name: 'filename', type: VARCHAR };
  const columns = [
    ...Array.from(united.values(), ({ name, type }) => ({ name, type })),
    ...(hasFilename ? [filename] : []),
    ...partitionColumns(partitions).filter(({ name }) => !ownNames.has(name.toLowerCase())),
  ];
  const textInPath = (index: number, column: Column): string | null | undefined =>
    column === filename ? named[index].fullName : partitions[index].get(column.name.toLowerCase())?.text;
  const layouts = new Map<FileInput['columns'], Layout>();
  const members: Member[] = [];
  for (const [index, { source, input: inferred }] of filled.entries()) {
    const layout = layouts.get(inferred.columns) ?? layoutOf(inferred, united);
    layouts.set(inferred.columns, layout);
    const { positions, textColumns } = layout;
    const constants = columns.map((column, position) =>
      positions[position] >= 0 ? undefined : textInPath(index, column),
    );
    const missing = columns.find((_, position) => positions[position] < 0 && constants[position] === undefined);
    if (missing && !unionByName && !format.isSparse)
      throw source.error(
        'IO',
        `it lacks the column "${missing.name}" of other files. Give union_by_name = true to read that as NULL`,
      );
    const input = isText && textColumns.size > 0 ? await open({ ...shared, source, textColumns }) : inferred;
    members.push({ source, input, positions, constants });
  }
  const unopened = others.map((file, at) => ({
    position: file.position,
    source: new NamedFile(file.name),
    constants: columns.map((column, position) =>
      position < united.size ? undefined : textInPath(filled.length + at, column),
    ),
  }));
  return new FileSet(
    name,
    columns,
    reconciled(format, members),
    shared.keyUse,
    others.length > 0 ? { files: unopened, open: openAt } : undefined,
  );
}
