import { castVector } from '../expr/cast.js';
import { isNullEvaluator, runComparison } from '../expr/comparison.js';
import type { EvaluationContext, Evaluator } from '../expr/evaluator.js';
import { constantExpr, type Expr, isRowIndependent, parameterValue } from '../expr/expr.js';
import { Invocation } from '../expr/invocation.js';
import { ValueSet } from '../expr/value-set.js';
import { scalarOverloadOf } from '../functions/scalar/call.js';
import { LazyVector } from '../storage/stored-rows.js';
import { BOOLEAN, INTEGER, isList, isString, type SqlType } from '../types/sql-type.js';
import type { Value } from '../types/value.js';
import { Chunk, MAX_CHUNK_ROWS } from '../wasm/chunk.js';
import { listsOfRows, packLists } from '../wasm/lists.js';
import { Scratch } from '../wasm/scratch.js';
import { fieldAt, packStructs } from '../wasm/structs.js';
import { readValue, vectorOf } from '../wasm/values.js';
import { ConstantVector, DictionaryVector, type FlatVector, type Vector } from '../wasm/vector.js';
import { caseEvaluator, coalesceEvaluator, conjunctionEvaluator } from './branching.js';
import { Operand } from './operand.js';
import type { EntryEvaluator } from './per-entry.js';
import { overEntries, perEntryEvaluator, soleStringColumn } from './per-entry.js';

const ONE_ROW = new Chunk([], 1);
/** Comparing with each item of a list this short is faster than hashing. */
const MAX_COMPARED_ITEMS = 4;

/** What an expression is computed for: a chunk's rows, new entries of a dictionary, or just one value. */
type Domain = 'rows' | 'entries' | 'constant';

/** Turns expressions into closures. It touches no memory: what they keep goes into `home` when a row first needs it. */
export class Compiler {
  private readonly shared: Map<Expr, Evaluator> = new Map();
  private homeRunNumber?: number;

  /** `repeats` is from `findRepeats`. Their results are reused for as long as the same `Chunk` object is given. */
  constructor(
    private readonly context: EvaluationContext,
    private readonly repeats?: ReadonlyMap<Expr, Expr>,
    private currentHome?: Scratch,
  ) {
    this.homeRunNumber = context.runNumber;
  }

  /** Each run has another, which tells an evaluator that what it kept is gone. */
  private get home(): Scratch {
    const { heap, arena, runNumber } = this.context;
    if (this.currentHome && runNumber === this.homeRunNumber) return this.currentHome;
    if (this.currentHome && this.repeats) this.shared.clear();
    this.homeRunNumber = runNumber;
    this.currentHome = new Scratch(heap, arena);
    return this.currentHome;
  }

  /** Gives an evaluator a state that it keeps between chunks. The first chunk of each run starts that state. */
  private perRun<Started>(start: (home: Scratch) => Started): () => Started {
    let startedIn: Scratch | undefined;
    let started: Started;
    return () => {
      const { home } = this;
      if (home !== startedIn) started = start(home);
      startedIn = home;
      return started;
    };
  }

  compile(expr: Expr): Evaluator {
    return this.compileTree(expr, 'rows');
  }

  /** Compiles an expression that reads only this column, to be evaluated on the entries of its dictionary. */
  compileForEntries(expr: Expr, column: number): EntryEvaluator {
    return overEntries(this.compileTree(expr, 'entries'), column);
  }

  /** One small stack frame for each level, since a chain of operators may be a thousand deep. */
  private compileTree(expr: Expr, over: Domain): Evaluator {
    if (over !== 'constant' && isRowIndependent(expr)) return this.broadcast(expr);
    const column = over === 'rows' ? soleStringColumn(expr) : undefined;
    if (column !== undefined) return this.compileOverStrings(expr, column);
    if (expr.kind === 'in') return this.compileIn(expr, (arg) => this.compileTree(arg, over));
    if (over === 'rows' && choosesLabel(expr)) return this.share(expr, this.compileLabels(expr));
    const args: Evaluator[] = [];
    for (const arg of expr.args) args.push(this.compileTree(arg, over));
    return this.share(expr, this.compileNode(expr, args));
  }

  /** The expression reads only the column of strings at this position. */
  private compileOverStrings(expr: Expr, column: number): Evaluator {
    const evaluate = this.compileTree(expr, 'entries');
    const started = this.perRun((home) => perEntryEvaluator(expr.type, column, evaluate, home));
    const perEntry: Evaluator = (chunk, scratch) => started()(chunk, scratch);
    const fromStorage = expr.kind === 'call' && expr.args[0].kind === 'column' && scalarOverloadOf(expr).fromStorage;
    if (!fromStorage) return perEntry;
    return (chunk, scratch) => {
      const strings = chunk.columns[column];
      return (strings instanceof LazyVector && fromStorage(strings)) || perEntry(chunk, scratch);
    };
  }

  private share(expr: Expr, evaluate: Evaluator): Evaluator {
    const first = this.repeats?.get(expr);
    if (!first) return evaluate;
    const shared = this.shared.get(first) ?? remembering(evaluate);
    this.shared.set(first, shared);
    return shared;
  }

  /** Computes the constant as a vector of one row, which lives in `home`. */
  computeConstant(expr: Expr): FlatVector {
    const { home } = this;
    if (expr.kind === 'constant' || expr.kind === 'parameter')
      return vectorOf(home, expr.type, [this.constantValue(expr)]);
    return this.compileTree(expr, 'constant')(ONE_ROW, home).flat();
  }

  /** Kernels take arrays only, so a constant is repeated, and the copies serve every later chunk. */
  private broadcast(expr: Expr): Evaluator {
    let copiesHome: Scratch | undefined;
    let copies: FlatVector;
    let capacity = 1;
    return ({ rowCount }) => {
      const { home } = this;
      if (home !== copiesHome) {
        copies = this.computeConstant(expr);
        copiesHome = home;
        capacity = 1;
      }
      if (rowCount > capacity) {
        // Doubling bounds the room that outgrown copies take.
        capacity = Math.max(rowCount, Math.min(capacity * 2, MAX_CHUNK_ROWS));
        copies = new ConstantVector(copies, capacity, home).flat();
      }
      return copies;
    };
  }

  private constantValue(expr: Expr): Value {
    if (expr.kind === 'constant') return expr.value;
    if (expr.kind === 'parameter') return parameterValue(this.context.parameters, expr.index);
    return readValue(this.home.heap, this.computeConstant(expr), 0);
  }

  private compileNode(expr: Exclude<Expr, { kind: 'in' }>, args: readonly Evaluator[]): Evaluator {
    switch (expr.kind) {
      case 'column':
        return (chunk) => chunk.columns[expr.index];
      case 'constant':
      case 'parameter':
        return (_, scratch) => vectorOf(scratch, expr.type, [this.constantValue(expr)]);
      case 'cast':
        return (chunk, scratch) =>
          castVector(args[0](chunk, scratch).flat(), expr.type, expr.orNull, chunk.rowCount, scratch);
      case 'compare':
        return invoking(expr, args, (call) => runComparison(expr.operator, call));
      case 'not':
        return invoking(expr, args, (call) => call.kernels.negateBooleans(call.args[0].data, call.count, call.out));
      case 'call': {
        const overload = scalarOverloadOf(expr);
        if (overload.run) return invoking(expr, args, overload.run);
        const body = expr.body && this.compile(expr.body);
        const started = this.perRun((home) => overload.start(home, body));
        return invoking(expr, args, (call) => started()(call));
      }
      case 'pack':
        return (chunk, scratch) =>
          pack(
            expr.type,
            args.map((arg) => arg(chunk, scratch).flat()),
            chunk.rowCount,
            scratch,
          );
      case 'field':
        return (chunk, scratch) => fieldAt(args[0](chunk, scratch).flat(), expr.position, chunk.rowCount, scratch);
      case 'isNull':
        return isNullEvaluator(args[0]);
      case 'and':
      case 'or':
        return conjunctionEvaluator(expr.kind, this.operandsOf(expr, args));
      case 'coalesce':
        return coalesceEvaluator(expr.type, this.operandsOf(expr, args));
      case 'case':
        return caseEvaluator(expr.type, this.operandsOf(expr, args));
    }
  }

  private operandsOf(expr: Expr, args: readonly Evaluator[]): Operand[] {
    return expr.args.map((arg, index) => new Operand(arg, args[index], this.repeats));
  }

  /** The rows of a CASE among constant strings get the number of their branch, which a grouping takes for the string. */
  private compileLabels({ type, args }: Expr): Evaluator {
    const labels = args.filter(isCaseResult);
    const numbered = args.map((arg, index) =>
      isCaseResult(arg, index, args) ? constantExpr(index >> 1, INTEGER) : arg,
    );
    const findCodes = this.compile({ kind: 'case', type: INTEGER, args: numbered });
    const entries = this.perRun((home) =>
      vectorOf(
        home,
        type,
        labels.map((label) => this.constantValue(label)),
      ),
    );
    return (chunk, scratch) =>
      new DictionaryVector(entries(), findCodes(chunk, scratch).flat().data, chunk.rowCount, scratch, labels.length);
  }

  /** An OR: of one look-up among the items that are the same in every row, and of an equality for each other item. */
  private compileIn(list: Expr, compileArg: (arg: Expr) => Evaluator): Evaluator {
    const [operand, ...items] = list.args;
    const equalTo = (item: Expr): Expr => ({ kind: 'compare', operator: '=', type: BOOLEAN, args: [operand, item] });
    if (operand.kind === 'column' && items.length <= MAX_COMPARED_ITEMS) {
      return compileArg({ kind: 'or', type: BOOLEAN, args: items.map(equalTo) });
    }
    const evaluateOperand = compileArg(operand);
    const asOperand = (expr: Expr): Operand => new Operand(expr, compileArg(expr));
    const equalities = items.filter((item) => !isRowIndependent(item)).map((item) => asOperand(equalTo(item)));
    const started = this.perRun((home): Evaluator => {
      const values = items.filter(isRowIndependent).map((item) => this.constantValue(item));
      const set = new ValueSet(
        operand.type,
        values.filter((value) => value !== null),
        home,
      );
      const lookUp: Evaluator = (rows, room) => set.contains(evaluateOperand(rows, room).flat(), rows.rowCount, room);
      const others = values.includes(null) ? [...equalities, asOperand(constantExpr(null, BOOLEAN))] : equalities;
      return others.length === 0 ? lookUp : conjunctionEvaluator('or', [new Operand(list, lookUp), ...others]);
    });
    return (chunk, scratch) => started()(chunk, scratch);
  }
}

function pack(type: SqlType, parts: readonly FlatVector[], count: number, scratch: Scratch): FlatVector {
  if (!isList(type)) return packStructs(type, parts, 0, count, scratch);
  return packLists(type, listsOfRows(type.element, parts, count, scratch), 0, scratch);
}

function isCaseResult(_: Expr, index: number, args: readonly Expr[]): boolean {
  return index % 2 === 1 || index === args.length - 1;
}

function choosesLabel({ kind, type, args }: Expr): boolean {
  return kind === 'case' && isString(type) && args.filter(isCaseResult).every((arg) => arg.kind === 'constant');
}

function remembering(evaluate: Evaluator): Evaluator {
  let last: { readonly chunk: Chunk; readonly result: Vector } | undefined;
  return (chunk, scratch) => {
    if (last?.chunk !== chunk) last = { chunk, result: evaluate(chunk, scratch) };
    return last.result;
  };
}

function invoking(expr: Expr, args: readonly Evaluator[], run: (call: Invocation) => void): Evaluator {
  return (chunk, scratch) => {
    const vectors: FlatVector[] = [];
    for (let position = 0; position < args.length; position++) vectors.push(args[position](chunk, scratch).flat());
    const call = new Invocation(expr, vectors, chunk.rowCount, scratch);
    run(call);
    return call.result();
  };
}
