import { constantValue } from '../evaluation/evaluate.js';
import { columnExpr, type Expr, hasParameter, isRowIndependent } from '../expr/expr.js';
import { isLibraryLoaded } from '../functions/built-ins.js';
import { BUILT_INS, type FunctionCatalog } from '../functions/catalog.js';
import type { Entry } from '../functions/entry.js';
import type { SessionFacts } from '../functions/scalar/session-facts.js';
import type { TableFunction } from '../functions/table/table-function.js';
import type { CommonTable, Expression, Name } from '../sql/ast.js';
import { nameInText } from '../sql/parse-name.js';
import { errorAt, harmless, withPosition } from '../sql/source-error.js';
import { type Definition, definitionKey } from '../storage/definition.js';
import { fullName, INFORMATION_SCHEMA, isTemporary, MAIN_SCHEMA, partsOf, searchPathOf } from '../storage/names.js';
import type { Rights } from '../storage/rights.js';
import { foldName } from '../storage/schema.js';
import type { TableVersion } from '../storage/table-version.js';
import type { View } from '../storage/view.js';
import { denied, type ErrorCode, MorselError, reworded, UnknownName } from '../types/errors.js';
import { didYouMean } from '../types/nearest-match.js';
import { holdsJson } from '../types/nested-type.js';
import type { Column, SqlType, TypedValue } from '../types/sql-type.js';
import type { Value } from '../types/value.js';
import type { Input, InputStatistics } from '../wasm/chunk-reader.js';
import type { Pointer } from '../wasm/heap.js';
import { Catalog } from './catalog.js';
import type { ColumnId, LogicalNode } from './logical.js';
import type { Need } from './need.js';
import type { PlanRequest } from './plan-request.js';
import type { SizeGuard } from './size-guard.js';
import { BindingSize } from './size-limits.js';

/** A name from SQL text has a position, and one from a call's arguments or data has none. */
export type LooseName = Pick<Name, 'text'> & Partial<Name>;

export interface ColumnInfo extends Column {
  /** A column that is read from a table has this. */
  readonly origin?: { readonly table: TableVersion; readonly column: number };
  /** A column that is read from Parquet files has this. */
  readonly statistics?: () => InputStatistics | undefined;
  /** A struct whose fields are columns of the same source has their ids. */
  readonly fields?: readonly ColumnId[];
  /** The expression of a computed column. */
  readonly definition?: Expr;
  /** A column of a union has this: what it holds in each branch. */
  readonly branches?: readonly Expr[];
}

/** What the stages of planning one statement share. */
export class PlanContext implements SessionFacts {
  catalog: Catalog;
  /** A column's id is its position here. */
  readonly columns: ColumnInfo[] = [];
  readonly tables: TableVersion[] = [];
  readonly inputs: Input[] = [];
  /** The plan holds facts about this very version, and must not be kept. */
  readsCatalog = false;
  /** Binding has computed a constant from a parameter, or a NULL that may have come from one. */
  readsParameters = false;
  readonly views: Set<View> = new Set();
  /** Full names that were looked for in vain, and that would change the plan if they came to be, and the keys of definitions. */
  readonly missedNames: Set<string> = new Set();
  /** The schema of the view being made, or of the table whose default or check is being bound. */
  private homeSchema?: string;
  /** The common tables of a `WITH` before a write, which all its parts see. */
  commonTables: readonly CommonTable[] = [];
  /** The views and `WITH` queries that are being bound, the outermost first. */
  readonly expanding: (View | CommonTable)[] = [];
  expansionCount = 0;
  /** The column `rowid` of each table whose rows are numbered. */
  readonly rowids: Map<LogicalNode, ColumnId> = new Map();
  fetchCount = 0;
  /** An alias or a position binds its expression again, and must mean the same values. */
  readonly volatileCalls: Map<Expression, Expr> = new Map();
  readonly bindingSize: BindingSize = new BindingSize();
  isExplained = false;
  drawsNumbers = false;
  lacksSample = false;
  hasSealedView = false;
  /** While a view is made, this collects its `schemasOfNames`. */
  schemasOfNames?: Map<string, string>;
  /** What owns the memory in which constants are computed. */
  arena: Pointer = 0;
  /** Hears of each computed constant that the plan will hold. */
  onConstant?: (value: Value) => void;
  readonly rowEstimates: WeakMap<LogicalNode, number> = new WeakMap();
  readonly distinctCounts: Map<ColumnId, number> = new Map();
  readonly sizeGuards: SizeGuard[] = [];
  /** The first thing that this attempt has lacked. Nothing that it makes after that is used. */
  need?: Need;

  constructor(public request: PlanRequest) {
    this.catalog = new Catalog(request.manifest, request.permissions);
  }

  /** Gives up this attempt. Later needs are not noted, since they may follow from a stand-in. */
  lack(need: Need): undefined {
    this.need ??= need;
  }

  /** Whether the code that binds the function has yet to load, which is then a need. */
  lacksCodeOf({ loader }: Entry): boolean {
    const load = loader?.();
    if (load) this.lack({ kind: 'user functions', load });
    return load !== undefined;
  }

  /** Is shown the types that values come in with, since the casts and subscripts of JSON run only with the library. */
  admit(type: SqlType): SqlType {
    if (!isLibraryLoaded() && holdsJson(type)) this.lack({ kind: 'library' });
    return type;
  }

  /** Plans a part of the statement that has other rights or settings. */
  under<Result>(inner: PlanRequest, plan: () => Result): Result {
    const { request, catalog } = this;
    this.request = inner;
    this.catalog = new Catalog(inner.manifest, inner.permissions);
    try {
      return plan();
    } finally {
      this.request = request;
      this.catalog = catalog;
    }
  }

  addColumn(column: ColumnInfo): ColumnId {
    this.admit(column.type);
    return this.columns.push(column) - 1;
  }

  exprOf(id: ColumnId): Expr {
    return columnExpr(id, this.columns[id].type);
  }

  /** Returns its position among the query's tables. */
  useTable(table: TableVersion): number {
    return this.tables.includes(table) ? this.tables.indexOf(table) : this.tables.push(table) - 1;
  }

  /** Gives the schema's name as it was declared. */
  schema({ text, at }: LooseName): string {
    const schema = this.catalog.findSchema(text);
    if (schema) return schema;
    throw this.unknownName(`Unknown schema "${text}".${didYouMean(text, this.catalog.schemas)}`, at);
  }

  /** The full name of an object that a statement makes, or of one that has been resolved. */
  fullName({ text, schema, at }: LooseName): string {
    const declared = schema && this.schema({ text: schema, at });
    if (declared !== INFORMATION_SCHEMA) return this.catalog.nameOf(text, declared);
    throw this.error('BINDER', `${declared} has only its own views, which are read-only`, at);
  }

  /** The schemas of the setting that are still there. */
  get searchPath(): string[] {
    const { catalog, request } = this;
    if (catalog.confinement) return [catalog.confinement];
    return request.settings.search_path.flatMap((schema) => catalog.findSchema(schema) ?? []);
  }

  /** The name of an object that a statement makes, with the schema that it goes to. */
  placed<Given extends LooseName>(name: Given): Given {
    return { ...name, schema: name.schema ?? this.searchPath[0] };
  }

  /** Binds something whose names are looked for first in its own schema. */
  within<Result>(schema: string, bind: () => Result): Result {
    const { homeSchema } = this;
    this.homeSchema = schema;
    try {
      return bind();
    } finally {
      this.homeSchema = homeSchema;
    }
  }

  /** `key` is that of `View.schemasOfNames`. */
  schemasFor(name: LooseName, key: string = name.text): string[] {
    const { confinement, permissions } = this.catalog;
    if (permissions.seal && !name.schema) return [permissions.seal.schemaOf(foldName(key))];
    const home = this.currentView ? partsOf(this.currentView.name).schema : this.homeSchema;
    const path = confinement ? [confinement] : this.request.settings.search_path;
    return searchPathOf(name, home ? [home, ...path] : path);
  }

  exists(name: LooseName): boolean {
    const { text, schema } = this.resolve(name);
    return this.catalog.hasName(this.catalog.nameOf(text, schema));
  }

  /** The name with the schema in which it is found. Resolving the result again changes nothing. */
  resolve<Given extends LooseName>(name: Given): Given {
    const { catalog } = this;
    const schemas = this.schemasFor(name);
    const last = schemas.pop() as string;
    for (const schema of schemas) {
      const full = catalog.nameOf(name.text, schema);
      const found = catalog.findTable(full)?.schema ?? catalog.findView(full);
      if (found && !this.isPlanted(found, name.text, schema))
        return { ...name, schema: this.noteFound(name, name.text, schema) };
      this.missedNames.add(full);
    }
    this.noteFound(name, name.text, last);
    // The last schema of a path is the one that the name has as it stands, except within a sealed view.
    return last === (name.schema ?? MAIN_SCHEMA) ? name : { ...name, schema: last };
  }

  /**
   * Whether a confined connection made this, and an owner's view must pass it over, whoever reads the view. That holds for
   * every macro, which would meet the rows that the view hides, and for a name that the view first found in another schema.
   */
  private isPlanted({ madeBy }: { readonly madeBy?: Rights }, text?: string, schema?: string): boolean {
    const view = madeBy?.schema ? this.currentView : undefined;
    if (!view || view.madeBy?.schema) return false;
    return !text || (view.schemasOfNames ?? []).some(([key, home]) => key === foldName(text) && home !== schema);
  }

  private noteFound(name: LooseName, key: string, schema: string): string {
    if (!name.schema && !this.currentView) this.schemasOfNames?.set(foldName(key), schema);
    return schema;
  }

  table(given: LooseName): TableVersion {
    const { catalog } = this;
    const name = this.resolve(given);
    const full = this.fullName(name);
    const table = catalog.findTable(full);
    if (table) return table;
    this.refuseView(name);
    const names = [...catalog.tables.map(({ schema }) => schema), ...catalog.views].map((other) => other.name);
    const elsewhere = names.find((other) => foldName(partsOf(other).name) === foldName(name.text));
    const hint = elsewhere ? ` Did you mean "${elsewhere}"?` : didYouMean(full, names);
    throw this.unknownName(`Unknown table "${full}".${hint}`, name.at);
  }

  findDefinition<Kind extends Definition['kind']>(
    kind: Kind,
    name: LooseName,
  ): (Definition & { kind: Kind }) | undefined {
    if (this.request.manifest.definitions.isEmpty) return undefined;
    const bareKey = definitionKey(kind, name.text);
    for (const schema of this.schemasFor(name, bareKey)) {
      const key = definitionKey(kind, this.catalog.nameOf(name.text, schema));
      const found = this.catalog.findDefinition(key);
      this.missedNames.add(key);
      if (!found || ('overloads' in found && this.isPlanted(found))) continue;
      this.noteFound(name, bareKey, schema);
      return found as Definition & { kind: Kind };
    }
    return undefined;
  }

  definition<Kind extends Definition['kind']>(kind: Kind, name: LooseName): Definition & { kind: Kind } {
    const found = this.findDefinition(kind, name);
    if (found) return found;
    const full = fullName(name.text, name.schema);
    const names = this.catalog.definitions.flatMap((other) => (other.kind === kind ? other.name : []));
    throw this.unknownName(`Unknown ${kind} "${full}".${didYouMean(full, names)}`, name.at);
  }

  sequence(text: string, writes: boolean): { name: string; address: number } {
    const { name, counter } = this.definition('sequence', { ...nameInText(text), at: undefined });
    if (writes && this.catalog.permissions.isReadOnly && !isTemporary(name))
      throw denied(`Sequence "${name}" cannot change: the connection is read-only`);
    this.drawsNumbers ||= writes;
    return { name, address: counter.addressIn(this.request.heap) };
  }

  /** Comes before a file or a URL is named in any way. */
  admitFiles(): void {
    if (this.catalog.permissions.rights?.files === false) throw denied('This connection cannot use files or URLs');
  }

  variable(name: string): TypedValue | undefined {
    this.readsCatalog = true;
    return this.request.variables.get(foldName(name));
  }

  constantOf(expr: Expr, what: string): Value {
    if (!isRowIndependent(expr)) throw new MorselError('BINDER', `${what} must be a constant`);
    this.readsCatalog ||= expr.kind !== 'constant';
    return this.compute(expr);
  }

  /** Evaluates an expression that reads no column, while the statement is planned. */
  compute(expr: Expr): Value {
    this.readsParameters ||= hasParameter(expr);
    const value = constantValue(expr, { ...this.request, arena: this.arena });
    this.readsParameters ||= value === null;
    return value;
  }

  refuseView(name: LooseName): void {
    if (this.catalog.findView(this.fullName(name)))
      throw this.error('BINDER', `"${name.text}" is a view, not a table`, name.at);
  }

  refuseTable(name: LooseName): void {
    if (this.catalog.findTable(this.fullName(name)))
      throw this.error('BINDER', `"${name.text}" is a table, not a view`, name.at);
  }

  /** A user's table function brings rows from outside the schema, so a confined connection has only the built-in ones. */
  get tableFunctions(): FunctionCatalog {
    return this.catalog.confinement ? BUILT_INS : this.request.functions;
  }

  tableFunction({ text, at }: Name): TableFunction {
    const functions = this.tableFunctions;
    const found = functions.find('table', text.toLowerCase());
    if (found) return found;
    throw this.locate(functions.unknown(text, `Unknown table function "${text}"`, 'table'), at);
  }

  /** A position inside a view is not one of this statement's text, so the error gets that of the view's name later. */
  error(code: ErrorCode, message: string, at: number | undefined): MorselError {
    return at === undefined || this.currentView
      ? new MorselError(code, message)
      : errorAt(code, message, this.request.sql, at);
  }

  unknownName(problem: string, at: number | undefined): UnknownName {
    const { message, line, column } = this.error('BINDER', problem, at);
    return new UnknownName(message, { line, column });
  }

  /** Adds a place in the SQL to the text of an error that may come at run time. */
  withPlace(text: string, at: number): string {
    const view = this.currentView;
    return view ? harmless(`${text} in view "${view.name}"`) : withPosition(text, this.request.sql, at);
  }

  private get currentView(): View | undefined {
    return this.expanding.findLast((definition) => 'firstColumns' in definition);
  }

  /** Gives a position to the errors of code that knows no SQL text. */
  located<Result>(at: number, build: () => Result): Result {
    try {
      return build();
    } catch (error) {
      throw this.locate(error, at);
    }
  }

  locate(error: unknown, at: number): unknown {
    // A shortage must stay one, so that the statement is tried again.
    if (!(error instanceof MorselError) || error.line !== undefined || error.code === 'OUT_OF_MEMORY') return error;
    const [headline, ...details] = error.message.split('\n');
    const { message, line, column } = this.error(error.code, headline, at);
    return reworded(error, [message, ...details].join('\n'), { line, column });
  }
}
