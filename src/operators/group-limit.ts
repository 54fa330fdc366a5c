import type { DriverContext, OperatorFactory, OperatorSpec } from '../pipeline/operator.js';
import type { SqlType } from '../types/sql-type.js';
import type { Chunk } from '../wasm/chunk.js';
import { Selection } from '../wasm/selection.js';
import { GroupTable } from './aggregate/group-table.js';
import { KeyLayout } from './aggregate/key-layout.js';
import { type RowWindow, resolveWindow } from './limit.js';
import { StreamingOperator } from './streaming-operator.js';

/** A limit for each group of rows that agree in the key. It runs in one driver, and the groups may be interleaved. */
export interface GroupLimitSpec extends OperatorSpec, RowWindow {
  readonly kind: 'groupLimit';
  readonly key: readonly { readonly column: number; readonly type: SqlType }[];
}

/** A group's record holds its keys, and then how many of its rows have come. */
const COUNT_BYTES = 8;

class GroupLimit extends StreamingOperator {
  private readonly keys: KeyLayout;
  private window = { start: 0, end: Infinity };
  private table?: GroupTable;

  constructor(
    private readonly spec: GroupLimitSpec,
    driver: DriverContext,
  ) {
    super(driver);
    this.keys = new KeyLayout(spec.key.map(({ type }) => type));
  }

  override prepare(): void {
    this.window = resolveWindow(this.spec, this.query);
  }

  override pushChunk(chunk: Chunk): void {
    super.pushChunk(chunk);
    this.work = this.groupTable().reserve(chunk.rowCount);
  }

  protected transform(chunk: Chunk): Chunk | undefined {
    const { heap, keys, scratch, window } = this;
    const { rowCount } = chunk;
    const values = this.spec.key.map(({ column }) => chunk.columns[column].flat());
    const { groups } = this.groupTable().findGroups(values, rowCount, scratch);
    const rows = scratch.allocate(rowCount * 4);
    const count = heap.kernels.selectInWindow(groups, keys.bytes, rowCount, window.start, window.end, rows);
    return count > 0 ? chunk.select(new Selection(rows, count, scratch)) : undefined;
  }

  private groupTable(): GroupTable {
    const { heap, keys, query } = this;
    this.table ??= GroupTable.create(heap, { keys, stride: keys.bytes + COUNT_BYTES }, query.arena);
    return this.table;
  }
}

export const groupLimitFactory: OperatorFactory<GroupLimitSpec> = {
  create: (spec, driver) => new GroupLimit(spec, driver),
};
