import type { SqlType } from '../../types/sql-type.js';
import type { Doc, Entry } from '../entry.js';
import type { Frames } from './frames.js';
import type { WindowCall } from './window-call.js';
import type { Slice, WindowEvaluator } from './window-rows.js';

export interface WindowOverload {
  readonly parameters: readonly ('ANY' | 'BIGINT')[];
  /** If no type is given, the result is a value of the first argument, taken from another row. */
  readonly type?: SqlType;
}

/** A function that needs `OVER`. Every aggregate can take that too, and needs no entry of this kind. */
export interface WindowFunction extends Entry {
  readonly kind: 'window';
  readonly overloads: readonly WindowOverload[];
  /** The parameters of its longest overload as the catalog lists them: a name and a type each, with commas between. */
  readonly listed?: string;
  /** Makes what computes the call for one batch. `framesOf` finds the frames of a slice's rows. */
  start(call: WindowCall, framesOf: (slice: Slice) => Frames): WindowEvaluator;
  /**
   * How it takes an `ORDER BY` in its parentheses, if it does. Each frame is sorted so, and the function then reads that
   * `frame`, or where the `row` or its `peers` stand in it. An `axis` is one key, which takes the place of the window's order.
   */
  readonly ownOrder?: 'frame' | 'row' | 'peers' | 'axis';
  /** Throws if it cannot take the call. */
  check?(call: WindowCall): void;
  /**
   * A rank sets this, since its value for a row does not depend on later rows. It counts the rows up to this one, the
   * rows before its peers, or the groups of peers.
   */
  readonly counts?: 'rows' | 'earlierRows' | 'groups';
}

/** `names` has a space between each two. */
export function windowFunction(
  names: string,
  doc: Doc,
  parts: Omit<WindowFunction, keyof Entry | 'kind'>,
): WindowFunction {
  return { kind: 'window', names: names.split(' '), doc, ...parts };
}
