import type { Expr } from '../../expr/expr.js';
import { MorselError } from '../../types/errors.js';
import { INTEGER, type SqlType } from '../../types/sql-type.js';
import { type Accumulator, NULL_COUNT } from './accumulators.js';
import { type AggregateCall, findOverload } from './functions.js';
import type { RecordLayout } from './group-table.js';
import { KeyLayout } from './key-layout.js';
import type { Reader } from './readers.js';

/** What a sink and its source agree on. Every key and every argument is a column of the sink's input. */
export interface Grouping {
  readonly slot: number;
  readonly keys: readonly Expr[];
  readonly aggregates: readonly AggregateCall[];
}

interface State {
  readonly accumulator: Accumulator;
  readonly column: number;
  readonly offset: number;
}

/** The states that see the same rows: all of a group's, or one for each distinct value of a column. */
export interface Feed {
  /** Where a record counts those rows. */
  readonly rowsOffset: number;
  readonly states: State[];
}

/** Its own table holds the pairs of group and value seen so far. The group is its record's address, if there are keys. */
export interface DistinctFeed extends Feed, RecordLayout {
  readonly column: number;
}

/** Where in a record an aggregate's result comes from. */
export interface Output {
  readonly type: SqlType;
  readonly rowsOffset: number;
  readonly nullsOffset?: number;
  readonly state?: { readonly offset: number; readonly argument: SqlType; readonly read: Reader };
}

function columnOf(expr: Expr): number {
  if (expr.kind !== 'column') throw new MorselError('INTERNAL', 'An aggregation takes only columns');
  return expr.index;
}

const layouts = new WeakMap<Grouping, AggregateLayout>();

/** A group's record: its keys, then the states of its aggregates. */
export class AggregateLayout implements RecordLayout {
  readonly keys: KeyLayout;
  readonly keyColumns: readonly number[];
  readonly distinctFeeds: DistinctFeed[] = [];
  readonly outputs: readonly Output[];
  /** Absent when no aggregate sees every row. */
  plainFeed?: Feed;
  stride: number;

  private constructor({ keys, aggregates }: Grouping) {
    this.keys = new KeyLayout(keys.map(({ type }) => type));
    this.keyColumns = keys.map(columnOf);
    this.stride = this.keys.bytes;
    this.outputs = aggregates.map((call) => this.addOutput(call));
    // Even a record of nothing needs an address of its own.
    this.stride ||= 8;
  }

  static of(grouping: Grouping): AggregateLayout {
    let layout = layouts.get(grouping);
    if (!layout) {
      layout = new AggregateLayout(grouping);
      layouts.set(grouping, layout);
    }
    return layout;
  }

  private addOutput({ name, args, distinct, type }: AggregateCall): Output {
    const feed = distinct ? this.distinctFeedOf(args[0]) : this.feedOfAllRows();
    const { rowsOffset } = feed;
    if (args.length === 0) return { type, rowsOffset };
    const column = columnOf(args[0]);
    const { state, countsItself } = findOverload(name, args);
    const nullsOffset = countsItself ? undefined : this.offsetOf(feed, NULL_COUNT, column);
    if (!state) return { type, rowsOffset, nullsOffset };
    const argument = args[0].type;
    const offset = this.offsetOf(feed, state.accumulator(argument), column);
    return {
      type,
      rowsOffset: countsItself ? offset : rowsOffset,
      nullsOffset,
      state: { offset, argument, read: state.read },
    };
  }

  private feedOfAllRows(): Feed {
    this.plainFeed ??= { rowsOffset: this.addField(8), states: [] };
    return this.plainFeed;
  }

  private distinctFeedOf(arg: Expr): Feed {
    const column = columnOf(arg);
    let feed = this.distinctFeeds.find((other) => other.column === column);
    if (!feed) {
      const keys = new KeyLayout(this.keyColumns.length > 0 ? [arg.type, INTEGER] : [arg.type]);
      feed = { rowsOffset: this.addField(8), states: [], column, keys, stride: keys.bytes };
      this.distinctFeeds.push(feed);
    }
    return feed;
  }

  private offsetOf({ states }: Feed, accumulator: Accumulator, column: number): number {
    let state = states.find((other) => other.accumulator === accumulator && other.column === column);
    if (!state) {
      state = { accumulator, column, offset: this.addField(accumulator.bytes) };
      states.push(state);
    }
    return state.offset;
  }

  private addField(bytes: number): number {
    this.stride += bytes;
    return this.stride - bytes;
  }
}
