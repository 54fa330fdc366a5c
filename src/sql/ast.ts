import type { SqlType } from '../types/sql-type.js';
import type { Frame } from './frame.js';

/** `at` is where the node starts in the script's text, for error messages. */
export interface Located {
  readonly at: number;
}

/** A name as it was written, without its quotes. Names are compared without regard to case. */
export interface Name extends Located {
  readonly text: string;
  /** The schema that was written before the name of a table, a view or an index. */
  readonly schema?: string;
  /** The name was written after `memory.`, so it does not stand for a temporary object. */
  isPermanent?: boolean;
}

export type ComparisonOperator = '=' | '<>' | '<' | '<=' | '>' | '>=' | 'IS DISTINCT FROM' | 'IS NOT DISTINCT FROM';

/** `NOT IN`, `NOT BETWEEN`, `NOT LIKE` and `IS NOT NULL` are a `not` around the plain form. */
export type Expression = Located &
  (
    | { kind: 'null' }
    /** The keyword, in `VALUES` and `SET`. The planner adds the column's default, and the full name of its table. */
    | { kind: 'default'; value?: Expression; table?: string }
    | { kind: 'boolean'; value: boolean }
    /** The digits as written, with the minus sign if one stands directly before them. */
    | { kind: 'number'; text: string }
    | { kind: 'string'; value: string }
    /** The index counts from 0. */
    | { kind: 'parameter'; index: number }
    /** Where no table has the column, it is a field of its `owner`, which is all that stands before the last dot. */
    | {
        kind: 'column';
        table?: Name;
        name: Name;
        owner?: Expression;
        /** Ties syntax that the planner wrote or moved to one column, whatever else has its name. */
        id?: number;
      }
    | { kind: 'field'; operand: Expression; name: Name }
    /** With `columns` it is `COLUMNS(...)`. These three are written out before a query is bound. */
    | { kind: 'star'; table?: Name; changes?: StarChange[]; columns?: Expression }
    /** `*COLUMNS(...)` or `UNPACK(...)`, which is an argument for each column. */
    | { kind: 'unpack'; operand: Expression }
    /** A column by its position, as in `#1`. */
    | { kind: 'positional'; number: number }
    /** These two kinds can only be arguments of a call. */
    | { kind: 'named'; name: Name; operand: Expression }
    | { kind: 'lambda'; parameters: Name[]; body: Expression; hasArrow?: boolean }
    /** An operator that is a scalar function of the same name: `+ - * / // % ||` and `LIKE`. */
    | { kind: 'operator'; name: string; args: Expression[] }
    | { kind: 'compare'; operator: ComparisonOperator; left: Expression; right: Expression }
    /** A chain of one operator is one flat node. */
    | { kind: 'and' | 'or'; args: Expression[] }
    | { kind: 'not' | 'isNull'; operand: Expression }
    | { kind: 'between'; operand: Expression; low: Expression; high: Expression }
    | { kind: 'inList'; operand: Expression; list: Expression[] }
    | SubqueryExpression
    | WindowExpression
    | {
        kind: 'case';
        operand?: Expression;
        branches: { when: Expression; result: Expression }[];
        otherwise?: Expression;
      }
    /** The unit is a keyword, in upper case. */
    | { kind: 'interval'; amount: Expression; unit?: string }
    /** This also stands for `x::type` and `DATE '2024-01-01'`. */
    | { kind: 'cast'; operand: Expression; type: DeclaredType; orNull: boolean }
    /** The name is in lower case. `count(*)` has `star` and no arguments. */
    | ({
        kind: 'call';
        name: string;
        args: Expression[];
        distinct: boolean;
        star: boolean;
        ignoresNulls?: boolean;
        /** One of the schemas that reach the built-in functions, if it was written. */
        schema?: string;
        /** The first argument was written before a dot, and so may be a macro's schema. */
        isMethod?: boolean;
      } & AggregateClauses)
  );

export interface AggregateClauses {
  filter?: Expression;
  /** The order is written in the parentheses or, with `withinGroup`, after them. */
  orderBy?: Ordering[];
  withinGroup?: boolean;
}

/** `IN` is `= ANY`, and `x < ALL` is `NOT x >= ANY`. `text` is the query as written, in its parentheses. */
export type SubqueryExpression = Located & { query: Query; text: string } & (
    | { kind: 'exists' }
    /** With `asList`, which `ARRAY` before it means, its value is a list of all its rows. */
    | { kind: 'scalar'; asList?: boolean }
    | { kind: 'any'; operator: ComparisonOperator; operand: Expression }
  );

/** One column's `EXCLUDE`. With an alias it is a `RENAME`, and with an expression too a `REPLACE`. */
export interface StarChange {
  table?: Name;
  name: Name;
  alias?: Name;
  expression?: Expression;
}

export type SelectItem =
  | (Located & { kind: 'star'; table?: Name; changes?: StarChange[] })
  /** `text` is the expression as written. */
  | { kind: 'expression'; expression: Expression; alias?: Name; text: string };

export interface Alias {
  name: Name;
  columns: Name[];
}

type Constant = string | number | boolean;

/** The last two are `[a, b]` and `{'key': value}`. */
export type OptionValue = Constant | Constant[] | { entries: [string, Constant][] };

/** A parameter counts from 0. */
export type FilePath = string | { parameter: number };

/** `name = value` in `read_csv(...)`, or `NAME value` in `COPY`. The name is in lower case; a bare one is true. */
export interface FileOption {
  name: Name;
  value: OptionValue;
  /** This stands in for a value that is not written out. */
  computed?: Expression;
}

export interface FileReference extends Located {
  paths: FilePath[];
  /** This stands in for paths that are not written out. */
  computedPaths?: Expression;
  /** The table function that reads it, such as `read_csv`. */
  reader?: Name;
  /** Set by `FORMAT`. Without either, the path's extension decides. */
  format?: string;
  options: FileOption[];
}

export type JoinType = 'inner' | 'left' | 'right' | 'full' | 'semi' | 'anti';

/** One expression, or a row of them. */
export interface PivotEntry {
  expressions: Expression[];
  alias?: Name;
}

/** Its `values` may be listed, or be the rows of a `query`. */
export interface PivotKey {
  keys: Expression[];
  values?: PivotEntry[];
  query?: Query;
}

export interface Sample {
  size: number;
  isPercentage: boolean;
  /** The method `RESERVOIR` gives a percentage exactly. */
  isExact?: boolean;
  seed?: number;
}

export type TableExpression = Located &
  (
    | { kind: 'table'; name: Name; alias?: Alias }
    | { kind: 'file'; file: FileReference; alias?: Alias }
    | { kind: 'function'; name: Name; args: Expression[]; hasOrdinality: boolean; alias?: Alias }
    | { kind: 'subquery'; query: Query; alias?: Alias }
    /** `DESCRIBE` and `SUMMARIZE` are a `SELECT *` from these. The name after `SHOW` may be that of a `setting`. */
    | { kind: 'describe' | 'summarize'; query: Query; setting?: Name; alias?: Alias }
    | {
        kind: 'pivot';
        source: TableExpression;
        on: PivotKey[];
        using: (SelectItem & { kind: 'expression' })[];
        groupBy?: Expression[];
        alias?: Alias;
      }
    | {
        kind: 'unpivot';
        source: TableExpression;
        on: PivotEntry[];
        name: Name;
        values: Name[];
        includesNulls: boolean;
        alias?: Alias;
      }
    | ({ kind: 'sample'; source: TableExpression } & Sample)
    /** A comma or `CROSS JOIN` is an inner join with neither `on` nor `using`. */
    | {
        kind: 'join';
        type: JoinType;
        left: TableExpression;
        right: TableExpression;
        on?: Expression;
        using?: Name[] | 'natural';
        /** `asOf` pairs a row with its nearest match, and `positional` with the row at the same place. */
        pairing?: 'asOf' | 'positional';
        /** `NEAREST`: a left row's matches are the first `count` right rows in this order. */
        nearest?: Ordering & { count: number };
      }
  );

/** The settings decide what is not written. */
export interface Ordering {
  expression: Expression;
  descending?: boolean;
  nullsFirst?: boolean;
}

export interface Modifiers {
  orderBy: Ordering[];
  orderByAll?: Omit<Ordering, 'expression'>;
  limit?: Expression;
  /** The limit is a percentage. */
  limitsShare?: boolean;
  offset?: Expression;
  /** The select has `COLUMNS` or the like in an expression, or a query inside it has. */
  hasStars?: boolean;
}

export interface Select extends Located, Modifiers {
  kind: 'select';
  distinct: boolean;
  distinctOn?: Expression[];
  items: SelectItem[];
  from?: TableExpression;
  where?: Expression;
  groupBy: Expression[];
  groupsByAll?: boolean;
  /** This is set for any `GROUP BY` but a plain list of keys. Each set holds some of the very objects in `groupBy`. */
  groupingSets?: Expression[][];
  having?: Expression;
  windows?: NamedWindow[];
  qualify?: Expression;
}

export interface Values extends Located {
  kind: 'values';
  rows: Expression[][];
}

export interface SetOperation extends Located, Modifiers {
  kind: 'setOperation';
  operator: 'UNION' | 'INTERSECT' | 'EXCEPT';
  all: boolean;
  byName?: boolean;
  /** Two, but a chain of one kind of `UNION` is one flat node. */
  operands: Query[];
  /** How many of the operands stood after the last operator, in parentheses. It is one by default. */
  rightCount?: number;
}

/** One query of a `WITH`. */
/** A column of the key, or an aggregate with the column that it gives. */
export interface KeyItem {
  expression: Expression;
  alias?: Name;
}

export interface CommonTable {
  name: Name;
  columns: Name[];
  /** The items of `USING KEY`. */
  key?: KeyItem[];
  /** The query was declared `NOT MATERIALIZED`. */
  isInlined: boolean;
  /** The table stands after `WITH RECURSIVE`, and so may read itself. */
  isRecursive?: boolean;
  query: Query;
}

export interface With extends Located {
  kind: 'with';
  tables: CommonTable[];
  query: Query;
}

/** `ORDER BY` or `LIMIT` after `VALUES` or a parenthesised query makes a `SELECT *` around it. */
export type Query = Select | Values | SetOperation | With;

/** A type that names types of the catalog. The NULL types in its `shape` stand for those names, in their order. */
export interface UnresolvedType {
  shape: SqlType;
  names: Name[];
  text: string;
}

export type DeclaredType = SqlType | UnresolvedType;

/** An expression that a table keeps, with its SQL. */
export interface Formula {
  expression: Expression;
  text: string;
}

export interface ColumnDefinition {
  name: Name;
  /** Only a generated column may have no type. */
  type?: DeclaredType;
  notNull: boolean;
  default?: Expression;
  defaultText?: string;
  generated?: Formula;
}

/** A constraint is the same whether it was declared on a column or on the table. */
export type Constraint = Located & { name?: Name } & (
    | { kind: 'primaryKey' | 'unique'; columns: Name[] }
    | { kind: 'check'; condition: Formula }
    /** `referenced` is empty for the primary key of `table`. */
    | { kind: 'foreignKey'; columns: Name[]; table: Name; referenced: Name[] }
  );

export interface TableDefinition {
  columns: ColumnDefinition[];
  constraints: Constraint[];
  partitioning?: Located & { columns: Name[]; count: number };
}

/** With a `path`, the `column` is a field of the struct that this leads to. */
export type Alteration =
  | { kind: 'rename'; to: Name }
  | { kind: 'addColumn'; path: Name[]; column: ColumnDefinition; constraints: Constraint[]; ifNotExists: boolean }
  | { kind: 'dropColumn'; path: Name[]; column: Name; ifExists: boolean; cascades: boolean }
  | { kind: 'renameColumn'; path: Name[]; column: Name; to: Name }
  | { kind: 'setType'; column: Name; type?: DeclaredType; using?: Expression }
  | { kind: 'setDefault'; column: Name; default?: Expression; defaultText?: string }
  | { kind: 'setNotNull'; column: Name; notNull: boolean }
  | { kind: 'addConstraint'; constraint: Constraint }
  | { kind: 'dropConstraint'; name: Name; ifExists: boolean };

export interface SequenceOptions {
  start: bigint;
  increment: bigint;
  min: bigint;
  max: bigint;
  cycles: boolean;
}

export interface Assignment {
  column: Name;
  value: Expression;
}

/** This also stands for `INSERT OR REPLACE` and `INSERT OR IGNORE`. */
export interface OnConflict extends Located {
  /** The list is empty when the statement names no key. */
  columns: Name[];
  action: 'nothing' | 'replace' | Assignment[];
  where?: Expression;
}

export interface Write {
  /** The queries of a `WITH` before the statement. */
  commonTables?: CommonTable[];
  table: Name;
  alias?: Name;
  /** The list is empty when there is no `RETURNING`. */
  returning: SelectItem[];
}

export interface MergeClause extends Located {
  when: 'matched' | 'notInTarget' | 'notInSource';
  condition?: Expression;
  action: 'INSERT' | 'UPDATE' | 'DELETE' | 'NOTHING' | 'ERROR';
  /** The list is empty when the clause names no columns. */
  columns: Name[];
  /** The last two are all the columns of the source. `DEFAULT VALUES` is an empty list. */
  values: Expression[] | 'byName' | 'byPosition';
  message?: Expression;
}

/** The catalog holds a macro's parameters with their types resolved. */
export interface MacroParameter<Type = SqlType> {
  name: Name;
  type?: Type;
  default?: Expression;
}

export interface MacroOverload<Type = SqlType> {
  parameters: MacroParameter<Type>[];
  body: Expression | Query;
  /** The body as it was written. */
  text: string;
}

export type ObjectKind = 'table' | 'view' | 'index' | 'schema' | 'macro' | 'table macro' | 'sequence' | 'type';

export type Statement = Located &
  (
    | { kind: 'query'; query: Query }
    | { kind: 'explain'; analyze: boolean; isJson?: boolean; isWatch?: boolean; statement: Statement }
    | ({ kind: 'createTable'; name: Name; ifNotExists: boolean; orReplace: boolean } & TableDefinition)
    | { kind: 'createTableAs'; name: Name; ifNotExists: boolean; orReplace: boolean; columns: Name[]; query: Query }
    /** The query gives the labels of an ENUM. */
    | { kind: 'createType'; name: Name; ifNotExists: boolean; orReplace: boolean; type: DeclaredType; query?: Query }
    | { kind: 'createSchema'; name: Name; ifNotExists: boolean; orReplace: boolean }
    | {
        kind: 'createView';
        /** `WITH (DEFER_BINDING)`: what it reads need not be there yet. */
        isDeferred: boolean;
        name: Name;
        ifNotExists: boolean;
        orReplace: boolean;
        columns: Name[];
        query: Query;
        text: string;
      }
    | { kind: 'createIndex'; name: Name; ifNotExists: boolean; isUnique: boolean; table: Name; columns: Name[] }
    | {
        kind: 'createMacro';
        name: Name;
        ifNotExists: boolean;
        orReplace: boolean;
        isTable: boolean;
        overloads: MacroOverload<DeclaredType>[];
        text: string;
      }
    | { kind: 'createSequence'; name: Name; ifNotExists: boolean; orReplace: boolean; options: SequenceOptions }
    | { kind: 'ownSequence'; name: Name; ifExists: boolean; table: Name }
    /** With `column`, it is on that column of the table or view. */
    | { kind: 'comment'; object: ObjectKind; name: Name; column?: Name; comment?: string }
    /** `others` are the names after the first. */
    | { kind: 'drop'; object: ObjectKind; name: Name; others: Name[]; ifExists: boolean; cascades: boolean }
    | { kind: 'alter'; isView: boolean; name: Name; ifExists: boolean; alteration: Alteration }
    /** `columns` is empty when the statement lists none. `DEFAULT VALUES` has no query. */
    | ({ kind: 'insert'; columns: Name[]; isByName: boolean; query?: Query; onConflict?: OnConflict } & Write)
    | ({ kind: 'update'; assignments: Assignment[]; from?: TableExpression; where?: Expression } & Write)
    /** This also stands for `TRUNCATE`. `from` is its `USING`. */
    | ({ kind: 'delete'; from?: TableExpression; where?: Expression } & Write)
    | ({ kind: 'merge'; source: TableExpression; on?: Expression; using?: Name[]; clauses: MergeClause[] } & Write)
    | { kind: 'begin' | 'commit' | 'rollback' | 'checkpoint'; isReadOnly?: boolean }
    /** This also stands for `VACUUM`. */
    | { kind: 'analyze'; table?: Name; columns: Name[] }
    | { kind: 'copyFrom'; table: Name; columns: Name[]; file: FileReference }
    | { kind: 'copyTo'; query: Query; file: FileReference; isOfTable?: boolean }
    | { kind: 'prepare'; name: Name; prepared: ParsedStatement }
    | { kind: 'execute'; name: Name; args: Expression[] }
    | { kind: 'deallocate'; name: Name }
    /** `RESET VARIABLE name` has no value. */
    | { kind: 'setVariable'; name: Name; value?: Expression }
    /** `RESET name` has no value. */
    | { kind: 'set'; name: Name; value?: string | number | boolean }
  );

export interface ParsedStatement {
  statement: Statement;
  /** The highest parameter number in it. `?` is numbered through the whole script, so one array serves all of it. */
  parameterCount: number;
  /** The script's `$name` parameters, in lower case and in the order of their numbers. */
  parameterNames: string[];
  /** Every file in its `FROM` clauses. Their columns must be known before it can be bound. */
  files: FileReference[];
  /** The functions and operators that it calls, in lower case. Some must be loaded before it can be bound. */
  functionNames: string[];
}

export type ExpressionOf<Kind extends Expression['kind']> = Expression & { kind: Kind };
export type Call = ExpressionOf<'call'>;

export interface WindowDefinition extends Located {
  /** The window of the `WINDOW` clause that this one adds to. */
  base?: Name;
  partitionBy: Expression[];
  orderBy: Ordering[];
  frame?: Frame<Expression>;
}

export interface NamedWindow {
  name: Name;
  definition: WindowDefinition;
}

export interface WindowExpression extends Located {
  kind: 'window';
  call: Call;
  over: WindowDefinition;
}
