import { extensionOf } from '../io/files/extension.js';
import { formatOf, isGzipped } from '../io/files/file-kind.js';
import { FileOptions } from '../io/files/file-options.js';
import { Pacer } from '../io/files/pacer.js';
import { FileSink, gzipped } from '../io/output/file-sink.js';
import { uniqueNames } from '../plan/bind/scope.js';
import type { PipelinePlan } from '../plan/plan.js';
import { PlanContext } from '../plan/plan-context.js';
import type { PlanRequest } from '../plan/plan-request.js';
import type { FileReference } from '../sql/ast.js';
import type { Cancellation } from './cancellation.js';
import type { Engine } from './engine.js';
import { optionsOf, pathsOf } from './open-files.js';
import type { Output } from './output.js';

/** Runs the query into a new file, which takes the place of the old one only once it is whole. Counts the rows. */
export async function copyTo(
  { files, heap, platform }: Engine,
  cancellation: Cancellation,
  plan: PipelinePlan,
  request: PlanRequest,
  target: FileReference,
  run: (output: Output) => Promise<void>,
): Promise<number> {
  const [path] = pathsOf(new PlanContext(request), target);
  const format = formatOf(path, target.format);
  const names = uniqueNames(plan.columns.map(({ name }) => name));
  const columns = plan.columns.map(({ type }, position) => ({ name: names[position], type }));
  const options = new FileOptions(optionsOf(target));
  const writer = await format.write({ columns, options, heap, formatName: target.format ?? extensionOf(path) });
  const compresses = isGzipped(path, options.take('compression'));
  options.refuseRest(`writing ${format.names[0]}`);
  const created = await files.create(path);
  const file = compresses ? gzipped(created) : created;
  const sink = new FileSink(writer, file, new Pacer(undefined, platform.yieldToHost));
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
