import type { Selection } from './selection.js';
import type { Vector } from './vector.js';

/** A few vectors of this many rows stay in the first-level cache, and a kernel call's cost is spread thin. */
export const MAX_CHUNK_ROWS = 2048;

/** Rows on their way between operators. It may have no columns, as under `count(*)`. */
export class Chunk {
  constructor(
    readonly columns: readonly Vector[],
    readonly rowCount: number,
  ) {}

  /** One selection serves all the columns, and none is read or copied until it is asked for. */
  select(selection: Selection): Chunk {
    return new Chunk(
      this.columns.map((column) => column.select(selection)),
      selection.count,
    );
  }
}
