import type { OperatorFactory, OperatorSpec } from '../pipeline/operator.js';
import { aggregateSinkFactory } from './aggregate/aggregate-sink.js';
import { aggregateSourceFactory } from './aggregate/aggregate-source.js';
import { filterFactory } from './filter.js';
import { gatherSinkFactory, gatherSourceFactory } from './gather.js';
import { hashCollectFactory } from './join/hash-collect.js';
import { hashInsertFactory } from './join/hash-insert.js';
import { joinFactory } from './join/join.js';
import { limitFactory } from './limit.js';
import { noopSinkFactory } from './noop-sink.js';
import type { PARQUET_FACTORIES } from './parquet/parquet-scan.js';
import { projectFactory } from './project.js';
import type { RARE_FACTORIES } from './rare-operators.js';
import { repeatFactory } from './repeat.js';
import { resultSinkFactory } from './result-sink.js';
import { inputScanFactory } from './scan/input-scan.js';
import { pointLookupFactory } from './scan/point-lookup.js';
import { rangeScanFactory } from './scan/range-scan.js';
import { rowCountScanFactory } from './scan/row-count-scan.js';
import { scanPrepareFactory } from './scan/scan-prepare.js';
import { sharedScanFactory } from './scan/shared-scan.js';
import { tableScanFactory } from './scan/table-scan.js';
import { valuesScanFactory } from './scan/values-scan.js';
import { sharedSinkFactory } from './shared-sink.js';
import { mergeSourceFactory } from './sort/merge-source.js';
import { runSinkFactory } from './sort/run-sink.js';
import { unionSinkFactory, unionSourceFactory } from './union.js';
import { compactionInstallFactory, compactionMergeFactory } from './write/compaction.js';
import { deduplicateFactory } from './write/deduplicate.js';
import { indexBuildFactory } from './write/index-build.js';
import type { LONG_LOAD_FACTORIES } from './write/long-load.js';
import { writeFactory } from './write/write.js';

export const FACTORIES = {
  aggregateSink: aggregateSinkFactory,
  aggregateSource: aggregateSourceFactory,
  compactionInstall: compactionInstallFactory,
  compactionMerge: compactionMergeFactory,
  deduplicate: deduplicateFactory,
  filter: filterFactory,
  gatherSink: gatherSinkFactory,
  gatherSource: gatherSourceFactory,
  hashCollect: hashCollectFactory,
  hashInsert: hashInsertFactory,
  indexBuild: indexBuildFactory,
  inputScan: inputScanFactory,
  join: joinFactory,
  limit: limitFactory,
  mergeSource: mergeSourceFactory,
  noopSink: noopSinkFactory,
  project: projectFactory,
  pointLookup: pointLookupFactory,
  rangeScan: rangeScanFactory,
  repeat: repeatFactory,
  resultSink: resultSinkFactory,
  rowCountScan: rowCountScanFactory,
  runSink: runSinkFactory,
  scanPrepare: scanPrepareFactory,
  sharedScan: sharedScanFactory,
  sharedSink: sharedSinkFactory,
  tableScan: tableScanFactory,
  unionSink: unionSinkFactory,
  unionSource: unionSourceFactory,
  valuesScan: valuesScanFactory,
  write: writeFactory,
};

type Factories = typeof FACTORIES & typeof RARE_FACTORIES & typeof PARQUET_FACTORIES & typeof LONG_LOAD_FACTORIES;

/** The spec of any operator. */
export type AnySpec = Parameters<Factories[keyof Factories]['create']>[0];

const loaded = new Map<string, OperatorFactory<OperatorSpec>>(Object.entries(FACTORIES));

function keyOf({ kind, seal }: OperatorSpec): string {
  return seal ? 'sealed' : kind;
}

function factoryAt(key: string): OperatorFactory<OperatorSpec> {
  return loaded.get(key) as OperatorFactory<OperatorSpec>;
}

function register(factories: Record<string, OperatorFactory<OperatorSpec>>): void {
  for (const [kind, factory] of Object.entries(factories)) loaded.set(kind, factory);
}

/** Gives nothing where all these operators are there already. */
export function loadOperators(specs: readonly OperatorSpec[]): Promise<void> | undefined {
  const missing = specs.find((spec) => !loaded.has(spec.kind) || !loaded.has(keyOf(spec)));
  if (!missing) return undefined;
  const factories =
    missing.kind === 'parquetScan' && !loaded.has(missing.kind)
      ? import('./parquet/parquet-scan.js').then((part) => part.PARQUET_FACTORIES)
      : missing.kind === 'loadJobs'
        ? import('./write/long-load.js').then((part) => part.LONG_LOAD_FACTORIES)
        : import('./rare-operators.js').then((rare) => ({ ...rare.RARE_FACTORIES, sealed: rare.sealing(factoryAt) }));
  return factories.then(register).then(() => loadOperators(specs));
}

/** The operator must have been loaded. */
export function factoryOf(spec: OperatorSpec): OperatorFactory<OperatorSpec> {
  return factoryAt(keyOf(spec));
}
