import type { Table } from 'apache-arrow';
import type { ArrowModule } from './load-arrow.js';

/** In the stream format. */
export function toIpc(arrow: ArrowModule, table: Table): Uint8Array {
  return arrow.tableToIPC(table, 'stream');
}
