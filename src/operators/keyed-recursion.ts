import { compilePredicate, compileProjection, type Predicate, type Projection } from '../evaluation/evaluate.js';
import { columnExpr, type Expr } from '../expr/expr.js';
import { exprKey } from '../expr/expr-key.js';
import type { AggregateCall } from '../functions/aggregate/aggregate-call.js';
import type { OperatorFactory } from '../pipeline/operator.js';
import { openParcel, packParcel } from '../pipeline/parcel.js';
import { INTEGER, type SqlType } from '../types/sql-type.js';
import type { Steps } from '../types/steps.js';
import { Chunk } from '../wasm/chunk.js';
import type { Pointer } from '../wasm/heap.js';
import { Scratch } from '../wasm/scratch.js';
import { FlatVector } from '../wasm/vector.js';
import { AggregateLayout } from './aggregate/aggregate-layout.js';
import { Aggregation } from './aggregate/aggregation.js';
import { gatherRecords, type Records } from './aggregate/records.js';
import { GroupCounter } from './group-limit.js';
import { Rounds, type RoundsSpec } from './rounds.js';

/** `USING KEY`, as plain data. Its expressions name columns by their positions. */
export interface RecursionKey {
  /** The keys and the calls' arguments are over a row of a round. */
  readonly keys: readonly Expr[];
  /** The first is NULL just for a key that has had no row. */
  readonly calls: readonly AggregateCall[];
  /** The result's columns, as expressions over the calls' results and then the keys. */
  readonly results: readonly Expr[];
  /** Over the first call and the results from before a round, and then the results after it. */
  readonly hasChanged: Expr;
}

/**
 * A recursion whose result has a row for each key, into which the rows of all rounds are aggregated. The next round
 * reads a round's own rows or, if it is distinct, the rows of the result that the round changed.
 */
export interface KeyedRecursionSpec extends RoundsSpec {
  readonly kind: 'keyedRecursion';
  readonly key: RecursionKey;
}

/** The keys that a round has met so far. All of it lies in the arena. */
interface Touched {
  readonly arena: Pointer;
  readonly seen: GroupCounter;
  /** Each row has the address of a key's record, and then the first call and the results from before the round. */
  readonly parcels: Pointer[];
}

class KeyedRecursion extends Rounds<KeyedRecursionSpec> {
  private readonly stateScratch = new Scratch(this.heap, this.query.arena);
  private state!: Aggregation;
  /** Gives the keys, and then the calls' arguments. */
  private toInputs!: Projection;
  private toResults!: Projection;
  private changedRows!: Predicate;
  private touchedTypes: readonly SqlType[] = [];
  private touched?: Touched;
  private unread?: Iterator<Records, void>;
  private output?: Chunk;
  private isDone = false;

  override prepare(): void {
    const { query } = this;
    const { key, types } = this.spec;
    const furtherKeys = types.map((type, position) => columnExpr(position, type)).slice(key.results.length);
    const inputs: Expr[] = [...key.keys, ...furtherKeys];
    const keys = inputs.map(({ type }, position) => columnExpr(position, type));
    const place = (arg: Expr): Expr => {
      const known = inputs.findIndex((input) => exprKey(input) === exprKey(arg));
      return columnExpr(known < 0 ? inputs.push(arg) - 1 : known, arg.type);
    };
    const aggregates = key.calls.map((call) => ({ ...call, args: call.args.map(place) }));
    const furtherResults = keys.map(({ type }, position) => columnExpr(aggregates.length + position, type));
    const results = [...key.results, ...furtherResults.slice(key.keys.length)];
    this.state = Aggregation.create(AggregateLayout.of({ slot: 0, keys, aggregates }), query.arena, this.stateScratch);
    this.toInputs = compileProjection(inputs, query);
    this.toResults = compileProjection(results, query);
    this.changedRows = compilePredicate([key.hasChanged], query);
    this.touchedTypes = [INTEGER, ...[key.calls[0], ...key.results].map(({ type }) => type)];
  }

  override hasOutput(): boolean {
    return this.hasEnded || super.hasOutput();
  }

  override isFinished(): boolean {
    return this.isDone;
  }

  override pullChunk(): Chunk | undefined {
    if (!this.hasEnded) return super.pullChunk();
    const { output } = this;
    this.output = undefined;
    if (!output) this.work = this.readNext();
    return output;
  }

  protected take(chunk: Chunk): void {
    this.work = this.aggregate(chunk);
  }

  protected endRound(): void {
    this.work = this.prepareRound();
  }

  private *aggregate(chunk: Chunk): Steps {
    const { state, scratch } = this;
    const { rowCount } = chunk;
    const { columns } = this.toInputs(chunk, scratch);
    yield* state.groups.reserve(rowCount);
    const keys = state.layout.keyColumns.map((column) => columns[column].flat());
    const targets = state.groups.findGroups(keys, rowCount, scratch);
    if (this.spec.isDistinct) yield* this.noteEarlierResults(targets.groups, rowCount);
    else this.added.push(this.forNextRound(chunk));
    this.stateScratch.reset();
    yield* state.add(columns, targets);
  }

  private *noteEarlierResults(groups: Pointer, rowCount: number): Steps {
    const { heap, scratch } = this;
    if (!this.touched) {
      const arena = heap.createArena(this.query.arena);
      this.touched = { arena, seen: new GroupCounter([INTEGER], { heap, arena }), parcels: [] };
    }
    const { arena, seen, parcels } = this.touched;
    yield* seen.reserve(rowCount);
    const firsts = seen.select([new FlatVector(INTEGER, groups, 0)], rowCount, { start: 0, end: 1 }, scratch);
    if (firsts.count === 0) return;
    const addresses = new FlatVector(INTEGER, firsts.pick(groups, 4), 0);
    const calls = yield* this.readCalls(this.recordsAt(addresses.data, firsts.count));
    const results = this.toResults(calls, scratch).columns.slice(0, this.spec.key.results.length);
    parcels.push(packParcel(heap, arena, new Chunk([addresses, calls.columns[0], ...results], firsts.count), 0));
  }

  private *prepareRound(): Steps {
    const { scratch, touched } = this;
    for (const parcel of touched?.parcels ?? []) {
      scratch.reset();
      const { columns, rowCount } = openParcel(parcel, this.touchedTypes, scratch);
      const now = yield* this.readResults(this.recordsAt(columns[0].flat().data, rowCount));
      const changed = this.changedRows(new Chunk([...columns.slice(1), ...now.columns], rowCount), scratch);
      if (changed?.count !== 0) this.added.push(this.forNextRound(changed ? now.select(changed) : now));
      yield;
    }
    if (touched) this.heap.free(touched.arena);
    this.touched = undefined;
    const recurring: Pointer[] = [];
    if (this.spec.recurringSlot !== undefined && this.added.length > 0) {
      for (const records of this.allRecords()) {
        scratch.reset();
        recurring.push(this.forNextRound(yield* this.readResults(records)));
        yield;
      }
    }
    this.startRound(recurring);
  }

  private *readNext(): Steps {
    this.unread ??= this.allRecords();
    const { value: records } = this.unread.next();
    this.scratch.reset();
    if (records) this.output = yield* this.readResults(records);
    else this.isDone = true;
  }

  private allRecords(): Generator<Records, void> {
    return this.state.groups.scan(this.query.settings.chunk_rows);
  }

  private recordsAt(addresses: Pointer, count: number): Records {
    return gatherRecords({ addresses, count }, this.state.layout.stride, this.scratch);
  }

  /** The calls' results, and then the keys. */
  private *readCalls(records: Records): Steps<Chunk> {
    const { columns, rowCount } = yield* this.state.read(records, this.query);
    const keyCount = this.state.layout.keyColumns.length;
    return new Chunk([...columns.slice(keyCount), ...columns.slice(0, keyCount)], rowCount);
  }

  private *readResults(records: Records): Steps<Chunk> {
    return this.toResults(yield* this.readCalls(records), this.scratch);
  }
}

export const keyedRecursionFactory: OperatorFactory<KeyedRecursionSpec> = {
  create: (spec, driver) => new KeyedRecursion(spec, driver),
};
