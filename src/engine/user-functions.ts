import { loadLibrary } from '../functions/built-ins.js';
import type { FunctionCatalog, FunctionEntry } from '../functions/catalog.js';
import { parameterFor } from '../functions/scalar/call.js';
import type { UserFunction, UserTable } from '../functions/user/definitions.js';
import type { YieldToHost } from '../types/platform.js';
import { typeText } from '../types/sql-type.js';
import type { Heap } from '../wasm/heap.js';
import type { UserCalls } from './user-calls.js';

/** Makes a database's user functions entries of its catalog. What runs them loads when a statement first binds one. */
export class UserFunctions {
  private calls?: UserCalls;
  /** The id that each name stands for now. */
  private readonly ids = new Map<string, number>();
  private nextId = 0;

  constructor(
    private readonly catalog: FunctionCatalog,
    private readonly listeners: Iterable<() => void>,
    private readonly heap: Heap,
    private readonly yieldToHost: YieldToHost,
  ) {}

  addScalar(given: Omit<UserFunction, 'id'>): void {
    const definition = { ...given, id: this.nextId++ };
    const { name, args, returns, isVolatile } = definition;
    this.ids.set(name, definition.id);
    this.replace({
      kind: 'scalar',
      names: [name],
      isStrict: true,
      isVolatile,
      overloads: [
        {
          parameters: args.map(parameterFor),
          result: (bound) => (this.calls as UserCalls).bindCall(definition, bound),
          returns,
        },
      ],
    });
  }

  addTable(table: UserTable): void {
    this.replace({
      kind: 'table',
      names: [table.name],
      signatures: [table.args.map(typeText).join(', ')],
      source: { kind: 'user', parameters: table.args, open: (args) => (this.calls as UserCalls).inputOf(table, args) },
    });
  }

  /** Throws if it is the code of a user function that asks. */
  refuseReentry(): void {
    this.calls?.running?.refuseDatabase();
  }

  afterCall(isIdle: boolean): void {
    this.calls?.afterCall(isIdle, this.ids);
  }

  private replace(entry: FunctionEntry): void {
    this.catalog.replace({ ...entry, loader: () => (this.calls ? undefined : () => this.load()) });
    for (const listener of this.listeners) listener();
  }

  private async load(): Promise<void> {
    const [{ UserCalls }] = await Promise.all([import('./user-calls.js'), loadLibrary()]);
    this.calls ??= new UserCalls(this.heap, this.yieldToHost);
  }
}
