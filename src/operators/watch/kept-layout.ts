import { WeightLayout } from '../../bindings/generated.js';
import { columnsOf } from '../../expr/expr.js';
import type { AggregateCall } from '../../functions/aggregate/aggregate-call.js';
import { INTEGER, type SqlType } from '../../types/sql-type.js';
import type { Output } from '../aggregate/aggregate-layout.js';
import type { RecordLayout } from '../aggregate/group-table.js';
import { KeyLayout } from '../aggregate/key-layout.js';
import { type Retractable, retractionOf, SIGNED_NULL_COUNT } from './retractable.js';

/** The keys are the first columns of the rows, and every argument is a column. */
export interface KeptGrouping {
  readonly keys: readonly SqlType[];
  readonly aggregates: readonly AggregateCall[];
}

export interface KeptState {
  readonly retractable: Retractable;
  readonly column: number;
  readonly offset: number;
}

/** The states that see the same rows, and the place in a record where those are counted. */
export interface KeptInput {
  readonly rowsOffset: number;
  readonly states: KeptState[];
}

/**
 * The input of the DISTINCT aggregates of one column. A table of its own counts the rows of each pair of value and group,
 * and the states see a pair when its first row comes and when its last row goes.
 */
export interface DistinctPairs extends KeptInput, RecordLayout {
  readonly column: number;
}

/** A kept group's record. */
export class KeptLayout implements RecordLayout {
  readonly keys: KeyLayout;
  readonly keyCount: number;
  readonly allRows: KeptInput;
  readonly distinctPairs: DistinctPairs[] = [];
  readonly outputs: readonly Output[];
  stride: number;

  constructor({ keys, aggregates }: KeptGrouping) {
    this.keys = new KeyLayout(keys);
    this.keyCount = keys.length;
    this.stride = this.keys.bytes;
    this.allRows = { rowsOffset: this.addField(WeightLayout.byteLength) + WeightLayout.rows, states: [] };
    this.outputs = aggregates.map((call) => this.addOutput(call));
  }

  private addOutput(call: AggregateCall): Output {
    if (call.args.length === 0) return { call, rowsOffset: this.allRows.rowsOffset };
    const [column] = columnsOf(call.args[0]);
    const input = call.distinct ? this.pairsOf(column, call.args[0].type) : this.allRows;
    const state = retractionOf(call)?.state;
    return {
      call,
      rowsOffset: input.rowsOffset,
      nullsOffset: this.offsetOf(input, SIGNED_NULL_COUNT, column),
      state: state && { offset: this.offsetOf(input, state, column), read: state.read },
    };
  }

  private pairsOf(column: number, type: SqlType): DistinctPairs {
    let pairs = this.distinctPairs.find((other) => other.column === column);
    if (!pairs) {
      const keys = new KeyLayout(this.keyCount > 0 ? [type, INTEGER] : [type]);
      pairs = { column, keys, stride: keys.bytes + 8, rowsOffset: this.addField(8), states: [] };
      this.distinctPairs.push(pairs);
    }
    return pairs;
  }

  private offsetOf({ states }: KeptInput, retractable: Retractable, column: number): number {
    let state = states.find((other) => other.retractable.kind === retractable.kind && other.column === column);
    if (!state) {
      state = { retractable, column, offset: this.addField(retractable.bytes) };
      states.push(state);
    }
    return state.offset;
  }

  private addField(bytes: number): number {
    const offset = this.stride;
    this.stride += Math.ceil(bytes / 8) * 8;
    return offset;
  }
}
