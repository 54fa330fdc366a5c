import type { PipelineRuns } from '../pipeline/execution.js';
import { operatorsOf, type PipelineSpec, type QuerySpec } from '../pipeline/pipeline-spec.js';
import type { OperatorProfile, PipelineProfile } from '../pipeline/profile.js';

/** Shown for each driver. The other counters are summed. */
const PER_DRIVER = new Set(['morsels', 'bufferCapacity']);

function inWords(camelCase: string): string {
  return camelCase.replace(/[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`).replace('multi gets', 'multi-gets');
}

function sum(numbers: readonly number[]): number {
  return numbers.reduce((total, number) => total + number, 0);
}

/** One operator, over all the drivers of its pipeline. Counters at zero are left out. */
function describeWork(drivers: readonly OperatorProfile[]): string {
  const names = new Set(drivers.flatMap(({ counters }) => Object.keys(counters)));
  const counters = [...names].flatMap((name) => {
    const values = drivers.map((driver) => driver.counters[name] ?? 0);
    if (sum(values) === 0) return [];
    return `${inWords(name)}=${PER_DRIVER.has(name) && values.length > 1 ? `[${values.join(', ')}]` : sum(values)}`;
  });
  const time = sum(drivers.map(({ milliseconds }) => milliseconds)).toFixed(2);
  return [`rows=${sum(drivers.map(({ rows }) => rows))}`, `time=${time} ms`, ...counters].join(', ');
}

function describeRun(heading: string, drivers: PipelineProfile): string[] {
  const [first] = drivers;
  const choices = Object.entries(first[0].choices).map(([name, choice]) => `${inWords(name)}=${choice}`);
  const operators = first.flatMap(({ title }, position) => [
    `  ${title}`,
    `    ${describeWork(drivers.map((driver) => driver[position]))}`,
  ]);
  return [`${heading}: ${[`dop=${drivers.length}`, ...choices].join(', ')}`, ...operators];
}

function describePipeline(pipeline: PipelineSpec, position: number, runs?: PipelineRuns): string[] {
  const { after, loop } = pipeline;
  const name = `Pipeline ${position + 1}${loop === undefined ? '' : ` of step ${loop + 1}`}`;
  const heading = after.length > 0 ? `${name}, after ${after.map((earlier) => earlier + 1).join(' and ')}` : name;
  if (runs) return runs.flatMap((drivers, part) => describeRun(part === 0 ? heading : `${name}, gathered`, drivers));
  return [heading, ...operatorsOf(pipeline).map(({ title }) => `  ${title}`)];
}

/** The text of `EXPLAIN` or, with the profiles of a run, of `EXPLAIN ANALYZE`. */
export function explain({ pipelines }: QuerySpec, profiles?: readonly PipelineRuns[]): string {
  return pipelines
    .flatMap((pipeline, position) => describePipeline(pipeline, position, profiles?.[position]))
    .join('\n');
}

/** The same as data. After a run, each operator has the profile of each driver, in the order of the threads. */
export function explainAsJson({ pipelines }: QuerySpec, profiles?: readonly PipelineRuns[]): string {
  const describeOperators = (pipeline: PipelineSpec, runs?: PipelineRuns): object[] =>
    runs?.flatMap((drivers) =>
      drivers[0].map(({ title }, at) => ({
        title,
        drivers: drivers.map((driver) => ({ ...driver[at], title: undefined })),
      })),
    ) ?? operatorsOf(pipeline).map(({ title }) => ({ title }));
  return JSON.stringify({
    pipelines: pipelines.map((spec, at) => ({ after: spec.after, operators: describeOperators(spec, profiles?.[at]) })),
  });
}
