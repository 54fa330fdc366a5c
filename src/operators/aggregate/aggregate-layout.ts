import { StateKind } from '../../bindings/generated.js';
import type { Expr } from '../../expr/expr.js';
import type { AggregateCall } from '../../functions/aggregate/aggregate-call.js';
import { aggregateOverloadOf } from '../../functions/aggregate/bind-call.js';
import type { Accumulator, Reader } from '../../functions/aggregate/state.js';
import { NULL_COUNT, VALUE_COUNT } from '../../functions/aggregate/sums.js';
import { MorselError } from '../../types/errors.js';
import { INTEGER, type SqlType } from '../../types/sql-type.js';
import type { RecordLayout } from './group-table.js';
import { KeyLayout } from './key-layout.js';

/** What a sink and its source agree on. Every key and every argument is a column of the sink's input. */
export interface Grouping {
  readonly slot: number;
  readonly keys: readonly Expr[];
  readonly aggregates: readonly AggregateCall[];
}

/** A column of the sink's input that a key or an aggregate reads. */
export interface InputColumn {
  readonly column: number;
  readonly type: SqlType;
}

interface State {
  readonly accumulator: Accumulator;
  /** The positions of the state's arguments among the vectors of its input. */
  readonly columns: readonly number[];
  readonly offset: number;
}

/** The states that see the same rows: all of a group's, or one for each distinct value of some columns. */
export interface AggregateInput {
  /** Where a record counts those rows, if any result needs that. */
  rowsOffset?: number;
  readonly states: State[];
}

type Repeats = 'dropped' | 'sampled' | 'tallied';

/**
 * The input of DISTINCT aggregates. It has a table of its own, which holds the pairs of group and value seen so far.
 * The group is its record's address, if there are keys.
 */
export interface DistinctInput extends AggregateInput, RecordLayout {
  readonly columns: readonly number[];
  /**
   * What the aggregates make of a repeated value. Pairs that are `tallied` count their rows, so that only one driver
   * may add to them.
   */
  readonly repeats: Repeats;
}

/** Where in a record an aggregate's result comes from. */
export interface Output {
  readonly call: AggregateCall;
  readonly rowsOffset: number;
  readonly nullsOffset?: number;
  readonly state?: { readonly offset: number; readonly read: Reader };
}

function columnOf(expr: Expr): number {
  if (expr.kind !== 'column') throw new MorselError('INTERNAL', 'An aggregation takes only columns');
  return expr.index;
}

function sameColumns(left: readonly number[], right: readonly number[]): boolean {
  return left.length === right.length && left.every((column, index) => column === right[index]);
}

const layouts = new WeakMap<Grouping, AggregateLayout>();

/** A group's record: its keys, then the states of its aggregates. */
export class AggregateLayout implements RecordLayout {
  readonly keys: KeyLayout;
  readonly keyColumns: readonly number[];
  readonly distinctInputs: DistinctInput[] = [];
  readonly outputs: readonly Output[];
  readonly inputColumns: readonly InputColumn[];
  /** This is absent when no aggregate sees every row. */
  plainInput?: AggregateInput;
  stride: number;

  private constructor({ keys, aggregates }: Grouping) {
    this.keys = new KeyLayout(keys.map(({ type }) => type));
    this.keyColumns = keys.map(columnOf);
    this.stride = this.keys.bytes;
    this.outputs = aggregates.map((call) => this.addOutput(call));
    const types = new Map(
      [...keys, ...aggregates.flatMap(({ args }) => args)].map((expr) => [columnOf(expr), expr.type]),
    );
    this.inputColumns = Array.from(types, ([column, type]) => ({ column, type }));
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

  /** Whether a group lists all its values, as for a quantile. */
  get keepsValues(): boolean {
    return this.plainInput?.states.some(({ accumulator }) => accumulator.kind === StateKind.List) ?? false;
  }

  private addOutput(call: AggregateCall): Output {
    const { state, repeats } = aggregateOverloadOf(call);
    const args = call.args.slice(0, call.args.length - (call.order?.length ?? 0));
    const byValue = call.distinct ? 'dropped' : repeats !== 'ignored' && repeats;
    const input = byValue ? this.distinctInputOf(args, byValue) : this.inputOfAllRows();
    if (args.length === 0) return { call, rowsOffset: this.rowsOffsetOf(input) };
    const columns = byValue === 'tallied' ? [0, 1] : byValue ? [...args.keys()] : args.map(columnOf);
    const accumulator = state?.accumulator(args[0].type, call);
    const countValues = (): Pick<Output, 'rowsOffset' | 'nullsOffset'> =>
      call.isSparse
        ? { rowsOffset: this.offsetOf(input, VALUE_COUNT, columns) }
        : { rowsOffset: this.rowsOffsetOf(input), nullsOffset: this.offsetOf(input, NULL_COUNT, columns) };
    if (!state || !accumulator) return { call, ...countValues() };
    const offset = this.offsetOf(input, accumulator, columns);
    const counts =
      accumulator.countOffset === undefined ? countValues() : { rowsOffset: offset + accumulator.countOffset };
    return { call, ...counts, state: { offset, read: state.read } };
  }

  private rowsOffsetOf(input: AggregateInput): number {
    input.rowsOffset ??= this.addField(8);
    return input.rowsOffset;
  }

  private inputOfAllRows(): AggregateInput {
    this.plainInput ??= { states: [] };
    return this.plainInput;
  }

  private distinctInputOf(args: readonly Expr[], repeats: Repeats): AggregateInput {
    const columns = args.map(columnOf);
    let input = this.distinctInputs.find((other) => sameColumns(other.columns, columns) && other.repeats === repeats);
    if (!input) {
      const types = args.map(({ type }) => type);
      const keys = new KeyLayout(this.keyColumns.length > 0 ? [...types, INTEGER] : types);
      const stride = keys.bytes + (repeats === 'tallied' ? 8 : 0);
      input = { states: [], columns, repeats, keys, stride };
      this.distinctInputs.push(input);
    }
    return input;
  }

  private offsetOf({ states }: AggregateInput, accumulator: Accumulator, columns: readonly number[]): number {
    let state = states.find((other) => other.accumulator === accumulator && sameColumns(other.columns, columns));
    if (!state) {
      state = { accumulator, columns, offset: this.addField(accumulator.bytes) };
      states.push(state);
    }
    return state.offset;
  }

  private addField(bytes: number): number {
    this.stride += bytes;
    return this.stride - bytes;
  }
}
