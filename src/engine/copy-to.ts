import { extensionOf } from '../io/files/extension.js';
import { formatOf, isGzipped } from '../io/files/file-kind.js';
import { FileOptions } from '../io/files/file-options.js';
import { Pacer } from '../io/files/pacer.js';
import { FileSink, gzipped } from '../io/output/file-sink.js';
import type { FormatWriter } from '../io/output/format-writer.js';
import { PartitionFolder } from '../io/output/partition-folder.js';
import { PartitionWriter, partitionKeysOf } from '../io/output/partition-writer.js';
import { uniqueNames } from '../plan/bind/scope.js';
import type { PipelinePlan } from '../plan/plan.js';
import { PlanContext } from '../plan/plan-context.js';
import type { PlanRequest } from '../plan/plan-request.js';
import type { FileReference } from '../sql/ast.js';
import { MorselError } from '../types/errors.js';
import type { NewFile } from '../types/platform.js';
import type { Column } from '../types/sql-type.js';
import type { Cancellation } from './cancellation.js';
import type { Engine } from './engine.js';
import { optionsOf, pathsOf } from './open-files.js';
import type { Output } from './output.js';

interface Destination {
  readonly writer: FormatWriter;
  readonly file: NewFile;
}

/** Checks the options, and opens the file or, with `PARTITION_BY`, the folder. */
async function destinationOf(
  { files, heap }: Engine,
  path: string,
  target: FileReference,
  columns: readonly Column[],
): Promise<Destination> {
  const format = formatOf(path, target.format);
  const formatName = target.format ?? extensionOf(path);
  const startWriter = await format.loadWriter();
  const options = new FileOptions(optionsOf(target));
  const partitionBy = options.take('partition_by');
  const keys = partitionBy === undefined ? [] : partitionKeysOf(partitionBy, columns);
  const writesKeys = keys.length > 0 && options.flag('write_partition_columns');
  const written = [...columns.keys()].filter((column) => writesKeys || !keys.includes(column));
  if (written.length === 0)
    throw new MorselError('BINDER', 'PARTITION_BY leaves the files no column. Give WRITE_PARTITION_COLUMNS');
  const request = { columns: written.map((column) => columns[column]), options, heap, formatName };
  const given = [...options.rest];
  const writer = startWriter(request);
  const compresses = isGzipped(path, options.take('compression'));
  const extension = `.${format.names.includes(formatName) ? formatName : format.names[0]}${compresses ? '.gz' : ''}`;
  const folder = keys.length > 0 && new PartitionFolder(files.diskFor('write', path), path, extension, options);
  options.refuseRest(`writing ${format.names[0]}`);
  if (!folder) {
    const file = await files.create(path);
    return { writer, file: compresses ? gzipped(file) : file };
  }
  await folder.checkIsFree();
  const partitions = new PartitionWriter({
    columns,
    keys,
    written,
    startWriter: () => startWriter({ ...request, options: new FileOptions(given) }),
    startFile: (name) => folder.startFile(name),
  });
  return { writer: partitions, file: folder };
}

/** Runs the query into new files, which take the place of old ones only once they are whole. Counts the rows. */
export async function copyTo(
  engine: Engine,
  cancellation: Cancellation,
  plan: PipelinePlan,
  request: PlanRequest,
  target: FileReference,
  run: (output: Output) => Promise<void>,
): Promise<number> {
  const [path] = pathsOf(new PlanContext(request), target);
  const names = uniqueNames(plan.columns.map(({ name }) => name));
  const columns = plan.columns.map(({ type }, position) => ({ name: names[position], type }));
  const { writer, file } = await destinationOf(engine, path, target, columns);
  const sink = new FileSink(writer, file, new Pacer(undefined, engine.platform.yieldToHost));
  try {
    await run({ open: () => sink });
    await sink.finish();
    cancellation.throwIfCancelled();
    await file.commit();
  } catch (error) {
    await sink.discard();
    throw error;
  }
  return sink.rowCount;
}
