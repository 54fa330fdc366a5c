import type { OperatorFactory, OperatorSpec } from '../pipeline/operator.js';
import { aggregateSinkFactory } from './aggregate/aggregate-sink.js';
import { aggregateSourceFactory } from './aggregate/aggregate-source.js';
import { filterFactory } from './filter.js';
import { gatherSinkFactory, gatherSourceFactory } from './gather.js';
import { groupLimitFactory } from './group-limit.js';
import { hashCollectFactory } from './join/hash-collect.js';
import { hashInsertFactory } from './join/hash-insert.js';
import { joinFactory } from './join/join.js';
import { limitFactory } from './limit.js';
import { noopSinkFactory } from './noop-sink.js';
import { projectFactory } from './project.js';
import { recursionFactory } from './recursion.js';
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
import { partitionTopNFactory } from './window/partition-top-n.js';
import { windowFactory } from './window/window.js';
import { compactionInstallFactory, compactionMergeFactory } from './write/compaction.js';
import { deduplicateFactory } from './write/deduplicate.js';
import { indexBuildFactory } from './write/index-build.js';
import { reshapeFactory } from './write/reshape.js';
import { writeFactory } from './write/write.js';

const FACTORIES = {
  aggregateSink: aggregateSinkFactory,
  aggregateSource: aggregateSourceFactory,
  compactionInstall: compactionInstallFactory,
  compactionMerge: compactionMergeFactory,
  deduplicate: deduplicateFactory,
  filter: filterFactory,
  gatherSink: gatherSinkFactory,
  gatherSource: gatherSourceFactory,
  groupLimit: groupLimitFactory,
  hashCollect: hashCollectFactory,
  hashInsert: hashInsertFactory,
  indexBuild: indexBuildFactory,
  inputScan: inputScanFactory,
  join: joinFactory,
  partitionTopN: partitionTopNFactory,
  limit: limitFactory,
  mergeSource: mergeSourceFactory,
  noopSink: noopSinkFactory,
  project: projectFactory,
  pointLookup: pointLookupFactory,
  rangeScan: rangeScanFactory,
  recursion: recursionFactory,
  repeat: repeatFactory,
  reshape: reshapeFactory,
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
  window: windowFactory,
  write: writeFactory,
};

type Kind = keyof typeof FACTORIES;

/** The spec of any operator. */
export type AnySpec = Parameters<(typeof FACTORIES)[Kind]['create']>[0];

export function factoryOf({ kind }: OperatorSpec): OperatorFactory<OperatorSpec> {
  return FACTORIES[kind as Kind];
}
