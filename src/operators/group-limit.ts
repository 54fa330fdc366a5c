import type { DriverContext, OperatorFactory, OperatorSpec } from '../pipeline/operator.js';
import type { QueryContext } from '../pipeline/query-context.js';
import type { SqlType } from '../types/sql-type.js';
import type { Steps } from '../types/steps.js';
import type { Chunk } from '../wasm/chunk.js';
import type { Scratch } from '../wasm/scratch.js';
import { Selection } from '../wasm/selection.js';
import type { FlatVector } from '../wasm/vector.js';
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

/** Numbers the rows of each group as they come. */
export class GroupCounter {
  private readonly keys: KeyLayout;
  private table?: GroupTable;

  constructor(
    types: readonly SqlType[],
    private readonly query: Pick<QueryContext, 'heap' | 'arena'>,
  ) {
    this.keys = new KeyLayout(types);
  }

  /** These steps must run before each `select`. */
  reserve(count: number): Steps {
    return this.groupTable().reserve(count);
  }

  /** The rows whose number in their group, from 0, lies in the window. */
  select(
    keys: readonly FlatVector[],
    count: number,
    { start, end }: { start: number; end: number },
    scratch: Scratch,
  ): Selection {
    const { groups } = this.groupTable().findGroups(keys, count, scratch);
    const rows = scratch.allocate(count * 4);
    return new Selection(
      rows,
      scratch.heap.kernels.selectInWindow(groups, this.keys.bytes, count, start, end, rows),
      scratch,
    );
  }

  private groupTable(): GroupTable {
    const { keys, query } = this;
    this.table ??= GroupTable.create(query.heap, { keys, stride: keys.bytes + COUNT_BYTES }, query.arena);
    return this.table;
  }
}

class GroupLimit extends StreamingOperator {
  private readonly counter: GroupCounter;
  private window = { start: 0, end: Infinity };

  constructor(
    private readonly spec: GroupLimitSpec,
    driver: DriverContext,
  ) {
    super(driver);
    this.counter = new GroupCounter(
      spec.key.map(({ type }) => type),
      this.query,
    );
  }

  override prepare(): void {
    this.window = resolveWindow(this.spec, this.query);
  }

  override pushChunk(chunk: Chunk): void {
    super.pushChunk(chunk);
    this.work = this.counter.reserve(chunk.rowCount);
  }

  protected transform(chunk: Chunk): Chunk {
    const values = this.spec.key.map(({ column }) => chunk.columns[column].flat());
    return chunk.select(this.counter.select(values, chunk.rowCount, this.window, this.scratch));
  }
}

export const groupLimitFactory: OperatorFactory<GroupLimitSpec> = {
  create: (spec, driver) => new GroupLimit(spec, driver),
};
