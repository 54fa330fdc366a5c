// A write runs on the calling thread, since it keeps the order of its rows. What it does for each column by itself, it
// shares with the workers as jobs.

import type { OperatorFactory, OperatorSpec } from '../../pipeline/operator.js';
import type { QueryContext } from '../../pipeline/query-context.js';
import { type MergedColumn, writeMergedColumn } from '../../storage/merged-column.js';
import { writePooledColumn } from '../../storage/pooled-segment-writer.js';
import { TextPool } from '../../storage/text-pool.js';
import { BLOCKED, type Steps } from '../../types/steps.js';
import type { Heap, Pointer } from '../../wasm/heap.js';
import type { FlatVector } from '../../wasm/vector.js';
import { wordLayout } from '../../wasm/word-layout.js';
import { taskFactory } from '../task-operator.js';

/** Texts for a pool, as `TextPool.add` takes them. They reach a worker without the methods of their vector. */
export interface TextBatch {
  readonly pool: Pointer;
  readonly texts: FlatVector;
  readonly count: number;
  readonly repeatCount: number;
}

/** A merged column has a `pool` if its runs hold the numbers of texts. */
export type LoadJob = TextBatch | (MergedColumn & { readonly pool?: Pointer });

export interface LoadJobsSpec extends OperatorSpec {
  readonly kind: 'loadJobs';
  readonly jobs: readonly LoadJob[];
  readonly progress: Pointer;
}

/** How many of the jobs have been drawn, and how many are done. */
const Progress = wordLayout('drawn', 'done');

function doJob(heap: Heap, job: LoadJob): Steps {
  if ('texts' in job) return new TextPool(heap, job.pool).add(job.texts, job.count, job.repeatCount);
  return job.pool ? writePooledColumn(heap, job, job.pool) : writeMergedColumn(heap, job);
}

function* drawJobs({ jobs, progress }: LoadJobsSpec, query: QueryContext): Steps {
  const { heap } = query;
  const draw = (): LoadJob | undefined => jobs[heap.atomicAdd(progress + Progress.drawn, 1)];
  for (let job = draw(); job; job = draw()) {
    yield* doJob(heap, job);
    if (heap.atomicAdd(progress + Progress.done, 1) === jobs.length - 1) query.wake();
  }
}

/**
 * If the jobs `areShared`, workers start on them now, from the first on. The steps that this gives do those that are
 * left, and end when all are done.
 */
export function startJobs(jobs: readonly LoadJob[], areShared: boolean, query: QueryContext): Steps {
  const { heap } = query;
  // A worker may look at this after the last job is done, so it stays as long as the query.
  const progress = areShared ? heap.allocateZeroed(query.arena, Progress.byteLength) : 0;
  const spec: LoadJobsSpec = { kind: 'loadJobs', title: 'Encode columns', jobs, progress };
  const recall = progress ? query.enlist?.(spec, jobs.length) : undefined;
  return (function* (): Steps {
    if (!recall) {
      for (const job of jobs) yield* doJob(heap, job);
      return;
    }
    yield* drawJobs(spec, query);
    recall();
    while (heap.atomicGet(progress + Progress.done) < jobs.length) yield BLOCKED;
  })();
}

export const loadJobsFactory: OperatorFactory<LoadJobsSpec> = taskFactory(drawJobs);
