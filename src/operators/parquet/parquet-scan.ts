// The scan of Parquet files, which loads on first use.

import type { OperatorFactory } from '../../pipeline/operator.js';
import type { QueryContext } from '../../pipeline/query-context.js';
import { scanFactory } from '../scan/scan-operator.js';
import { expandedBytesOf } from './candidates.js';
import { Feeder } from './feeder.js';
import { GroupReader } from './group-reader.js';
import type { ParquetScanSpec } from './parquet-spec.js';
import { Tickets } from './tickets.js';

/** For each query of this thread, the feeders of its scans by their slots. */
const feeders = new WeakMap<QueryContext, Feeder[]>();

function feederOf(spec: ParquetScanSpec, query: QueryContext): Feeder {
  const own = feeders.get(query) ?? [];
  feeders.set(query, own);
  own[spec.slot] ??= new Feeder(spec, query);
  return own[spec.slot];
}

/** Rows that are wide or hold long values count as a usual row for every this many bytes. */
const USUAL_ROW_BYTES = 16;

function isWorthWorkers({ rowCount, candidates }: Feeder, morselRows: number): boolean {
  let bytes = 0;
  return (
    rowCount > morselRows ||
    candidates.some((candidate) => {
      bytes += expandedBytesOf(candidate);
      return bytes > morselRows * USUAL_ROW_BYTES;
    })
  );
}

const parquetScanFactory: OperatorFactory<ParquetScanSpec> = {
  ...scanFactory<ParquetScanSpec>({
    extent(spec, query) {
      const feeder = feederOf(spec, query);
      const isShared = spec.columns.length > 0 && isWorthWorkers(feeder, query.settings.morsel_rows);
      return { rowCount: feeder.rowCount, readerCount: isShared ? feeder.candidates.length : 1 };
    },
    share: (spec, query, dop) => query.setSlot(spec.slot, feederOf(spec, query).start(dop).address),
    open(spec, { query, index }, operator) {
      const feeder = feeders.get(query)?.[spec.slot];
      const counters = Object.assign(operator.counters, { rowsRead: 0, pagesDecoded: 0 });
      const tickets = new Tickets(query.heap, query.getSlot(spec.slot));
      if (index === 0) feeder?.countIn(operator.counters);
      feeder?.poll();
      return new GroupReader(spec, tickets, query, counters, feeder);
    },
  }),
  release: (spec, query) => feeders.get(query)?.[spec.slot]?.stop(),
};

export const PARQUET_FACTORIES = { parquetScan: parquetScanFactory };
