import { columnExpr, type Expr } from '../expr/expr.js';
import type { TableFunction } from '../functions/table/table-function.js';
import type { FileSet } from '../io/files/file-set.js';
import type { CommonTable, FileReference, Name } from '../sql/ast.js';
import { errorAt, harmless, withPosition } from '../sql/source-error.js';
import { fullName, INFORMATION_SCHEMA, MAIN_SCHEMA, partsOf, searchPathOf } from '../storage/names.js';
import { foldName } from '../storage/schema.js';
import type { TableVersion } from '../storage/table-version.js';
import type { View } from '../storage/view.js';
import { type ErrorCode, MorselError } from '../types/errors.js';
import { didYouMean } from '../types/nearest-match.js';
import type { Column } from '../types/sql-type.js';
import type { Input } from '../wasm/chunk-reader.js';
import type { ColumnId, LogicalNode } from './logical.js';
import type { PlanRequest } from './plan-request.js';
import type { SizeGuard } from './size-guard.js';
import { BindingSize } from './size-limits.js';

/** A name from SQL text has a position, and one from a call's arguments or data has none. */
export type LooseName = Pick<Name, 'text'> & Partial<Name>;

export interface ColumnInfo extends Column {
  /** A column that is read from a table has this. */
  readonly origin?: { readonly table: TableVersion; readonly column: number };
  /** A struct whose fields are columns of the same source has their ids. */
  readonly fields?: readonly ColumnId[];
  /** A computed column has this. */
  readonly definition?: Expr;
  /** A column of a union has this: what it holds in each branch. */
  readonly branches?: readonly Expr[];
}

/** The files that a statement may read, or why one could not be opened. */
export type OpenedFiles = ReadonlyMap<FileReference, FileSet | MorselError>;

const NO_FILES: OpenedFiles = new Map();

/** What the stages of planning one statement share. */
export class PlanContext {
  /** A column's id is its position here. */
  readonly columns: ColumnInfo[] = [];
  readonly tables: TableVersion[] = [];
  readonly inputs: Input[] = [];
  /** The plan holds facts about this very version, and must not be kept. */
  readsCatalog = false;
  /** Binding has computed a constant, which may have had a parameter in it. */
  readsValues = false;
  readonly views: Set<View> = new Set();
  /** Full names that were looked for in vain, and that would change the plan if they came to be. */
  readonly missedNames: Set<string> = new Set();
  /** That of the view being made. */
  homeSchema: string = MAIN_SCHEMA;
  /** Those of a `WITH` before a write, which all its parts see. */
  commonTables: readonly CommonTable[] = [];
  /** The views and `WITH` queries that are being bound, the outermost first. */
  readonly expanding: (View | CommonTable)[] = [];
  expansionCount = 0;
  fetchCount = 0;
  readonly bindingSize: BindingSize = new BindingSize();
  isExplained = false;
  readonly rowEstimates: WeakMap<LogicalNode, number> = new WeakMap();
  readonly distinctCounts: Map<ColumnId, number> = new Map();
  readonly sizeGuards: SizeGuard[] = [];

  /** The statement's files must be opened before it is bound. */
  constructor(
    readonly request: PlanRequest,
    private readonly files: OpenedFiles = NO_FILES,
  ) {}

  addColumn(column: ColumnInfo): ColumnId {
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
    const { manifest } = this.request;
    const schema = manifest.findSchema(text);
    if (schema) return schema;
    throw this.error('BINDER', `Unknown schema "${text}".${didYouMean(text, [...manifest.schemas.values()])}`, at);
  }

  /** The full name of an object that a statement makes, or of one that has been resolved. */
  fullName({ text, schema, at }: LooseName): string {
    const declared = schema && this.schema({ text: schema, at });
    if (declared !== INFORMATION_SCHEMA) return fullName(text, declared);
    throw this.error('BINDER', `${declared} has only its own views, which are read-only`, at);
  }

  exists(name: LooseName): boolean {
    const { text, schema } = this.resolve(name);
    return this.request.manifest.hasName(fullName(text, schema));
  }

  /** The name with the schema in which it is found. Resolving the result again changes nothing. */
  resolve<Given extends LooseName>(name: Given): Given {
    const home = this.currentView ? partsOf(this.currentView.name).schema : this.homeSchema;
    // The last schema of the path is the one that the name has as it stands.
    for (const schema of searchPathOf(name, home).slice(0, -1)) {
      const full = fullName(name.text, schema);
      if (this.request.manifest.hasName(full)) return { ...name, schema };
      this.missedNames.add(full);
    }
    return name;
  }

  table(given: LooseName): TableVersion {
    const { manifest } = this.request;
    const name = this.resolve(given);
    const full = this.fullName(name);
    const table = manifest.findTable(full);
    if (table) return table;
    this.refuseView(name);
    const names = Array.from(manifest.tables.values(), ({ schema }) => schema.name);
    for (const view of manifest.views.values()) names.push(view.name);
    const elsewhere = names.find((other) => foldName(partsOf(other).name) === foldName(name.text));
    const hint = elsewhere ? ` Did you mean "${elsewhere}"?` : didYouMean(full, names);
    throw this.error('BINDER', `Unknown table "${full}".${hint}`, name.at);
  }

  refuseView(name: LooseName): void {
    if (this.request.manifest.findView(this.fullName(name)))
      throw this.error('BINDER', `"${name.text}" is a view, not a table`, name.at);
  }

  refuseTable(name: LooseName): void {
    if (this.request.manifest.findTable(this.fullName(name)))
      throw this.error('BINDER', `"${name.text}" is a table, not a view`, name.at);
  }

  tableFunction({ text, at }: Name): TableFunction {
    const { functions } = this.request;
    const found = functions.find('table', text.toLowerCase());
    if (found) return found;
    if (/^read_/i.test(text)) throw this.error('UNSUPPORTED', `${text} is not supported yet`, at);
    throw this.error('BINDER', `Unknown table function "${text}".${functions.suggest(text, 'table')}`, at);
  }

  hasOpened(reference: FileReference): boolean {
    return this.files.has(reference);
  }

  file(reference: FileReference): FileSet {
    const input = this.files.get(reference);
    if (!input) throw new MorselError('INTERNAL', 'A file was not opened before its statement was bound');
    if (input instanceof MorselError) throw input;
    return input;
  }

  /** A position inside a view is not one of this statement's text, so the error gets that of the view's name later. */
  error(code: ErrorCode, message: string, at: number | undefined): MorselError {
    return at === undefined || this.currentView
      ? new MorselError(code, message)
      : errorAt(code, message, this.request.sql, at);
  }

  /** Adds a place in the SQL to the text of an error that may come at run time. */
  withPlace(text: string, at: number): string {
    const view = this.currentView;
    return view ? harmless(`${text} in view "${view.name}"`) : withPosition(text, this.request.sql, at);
  }

  private get currentView(): View | undefined {
    return this.expanding.findLast((definition) => 'files' in definition);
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
    if (!(error instanceof MorselError) || error.line !== undefined) return error;
    const [headline, ...details] = error.message.split('\n');
    const { message, line, column } = this.error(error.code, headline, at);
    return new MorselError(error.code, [message, ...details].join('\n'), { line, column });
  }
}
