import { constantExpr } from '../../expr/expr.js';
import { exprKey } from '../../expr/expr-key.js';
import type { UserFunction } from '../../functions/user/definitions.js';
import type { CallRequest } from '../../functions/user/mailbox.js';
import { MorselError } from '../../types/errors.js';
import { traitsOf, typeText } from '../../types/sql-type.js';
import type { Heap } from '../../wasm/heap.js';
import { Scratch } from '../../wasm/scratch.js';
import { readValue } from '../../wasm/values.js';
import { FlatVector } from '../../wasm/vector.js';
import { isNullAt } from '../../wasm/vector-operations.js';
import { classOf } from '../js-values.js';
import { readCells } from '../rows/nested-cells.js';
import { suitsType, toVector } from './to-vector.js';
import { textOfThrown, userError } from './user-errors.js';

/** About how many bytes of JavaScript's heap the remembered results of one function may take. */
const MAX_REMEMBERED_BYTES = 2 ** 25;
const BYTES_PER_ENTRY = 64;

function lengthOf(value: unknown): number {
  return typeof value === 'string' || ArrayBuffer.isView(value) || Array.isArray(value) ? (value as string).length : 0;
}

/** Computes one user function, a chunk at a time, on the calling thread. */
export class FunctionCalls {
  /** This is set if the function has called the database. Its statement fails even if the function goes on. */
  private refusal?: MorselError;
  /**
   * Results by the constant arguments, and then by the one text that varies. Each driver asks only once for an entry of
   * a dictionary, but every thread has a driver, and every rowset a dictionary.
   */
  private readonly remembered = new Map<string, Map<unknown, unknown>>();
  private rememberedBytes = 0;
  private readonly subject: string;

  constructor(
    readonly definition: UserFunction,
    private readonly heap: Heap,
  ) {
    this.subject = `The function ${definition.name}`;
  }

  forget(): void {
    this.remembered.clear();
    this.rememberedBytes = 0;
  }

  refuseDatabase(): never {
    this.refusal = userError('DENIED', this.subject, 'cannot call the database, since it runs inside a statement');
    throw this.refusal;
  }

  compute({ args, count, validity, varying, arena }: CallRequest): FlatVector {
    const { heap, definition } = this;
    const scratch = new Scratch(heap, arena);
    const vectors = args.map((addresses, position) => new FlatVector(definition.args[position], ...addresses));
    const columns = vectors.map((vector) => readCells(vector, count, {}, scratch));
    const known = this.resultsFor(vectors, varying);
    const hasRoom = this.rememberedBytes < MAX_REMEMBERED_BYTES;
    const knownCount = known?.size;
    const allArguments = new FlatVector(definition.returns, 0, validity);
    const suits = suitsType(definition.returns);
    const results: unknown[] = new Array(count);
    for (let row = 0; row < count; row++) {
      let result = isNullAt(allArguments, row, heap) ? null : known?.get(columns[varying][row]);
      if (result === undefined) {
        result = this.callOn(columns, row) ?? null;
        if (result !== null && !suits(result)) throw this.wrongKind(result);
        if (hasRoom) known?.set(columns[varying][row], result);
      }
      results[row] = result;
    }
    // Each text is a slice of one string for its whole chunk, and keeps that string alive.
    if (known && known.size !== knownCount)
      for (const [row, text] of columns[varying].entries())
        this.rememberedBytes += BYTES_PER_ENTRY + 2 * (lengthOf(text) + lengthOf(results[row]));
    return this.convert(results, scratch);
  }

  private resultsFor(args: readonly FlatVector[], varying: number): Map<unknown, unknown> | undefined {
    if (varying < 0 || this.definition.isVolatile || !/string|text/.test(traitsOf(args[varying].type).js))
      return undefined;
    const keyOf = (arg: FlatVector): string => exprKey(constantExpr(readValue(this.heap, arg, 0), arg.type));
    const key = args.map((arg, position) => (position === varying ? '?' : keyOf(arg))).join();
    const results = this.remembered.get(key) ?? new Map();
    this.remembered.set(key, results);
    return results;
  }

  private callOn(columns: readonly unknown[][], row: number): unknown {
    const { compute } = this.definition;
    let result: unknown;
    try {
      // An array of arguments for each row would cost more than most functions do.
      if (columns.length === 1) result = compute(columns[0][row]);
      else if (columns.length === 2) result = compute(columns[0][row], columns[1][row]);
      else result = compute(...columns.map((column) => column[row]));
    } catch (cause) {
      if (!this.refusal) throw userError('CONVERSION', this.subject, `failed: ${textOfThrown(cause)}`, cause);
    }
    // The statement fails for it, and nobody else is left to hear of its rejection.
    if (result instanceof Promise) result.catch(() => {});
    const { refusal } = this;
    if (!refusal) return result;
    this.refusal = undefined;
    throw refusal;
  }

  private wrongKind(result: unknown): MorselError {
    const advice = result instanceof Promise ? '. It cannot be async, but a table function can' : '';
    const problem = `must return ${typeText(this.definition.returns)}, but gave a value of type ${classOf(result)}`;
    return userError('CONVERSION', this.subject, problem + advice);
  }

  private convert(results: readonly unknown[], scratch: Scratch): FlatVector {
    const { name, returns } = this.definition;
    try {
      return toVector(name, results, returns, scratch);
    } catch (error) {
      if (!(error instanceof MorselError) || error.code === 'OUT_OF_MEMORY') throw error;
      // A row's place in its chunk would mean nothing to the user.
      const problem = error.message.replace(/Row \d+ of column "[^"]*"/, 'its result');
      const code = error.code === 'LIMIT' ? error.code : 'CONVERSION';
      throw userError(code, this.subject, `must return ${typeText(returns)}: ${problem}`);
    }
  }
}
