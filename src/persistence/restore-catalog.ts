import type { Expression } from '../sql/ast.js';
import { parseMacro } from '../sql/parse-macro.js';
import { parseKept } from '../sql/parser.js';
import { CounterBlock } from '../storage/counter-block.js';
import type { Definition } from '../storage/definition.js';
import { type ColumnSchema, type ForeignKey, foldName, hasColumns, type TableSchema } from '../storage/schema.js';
import { SequenceCounter } from '../storage/sequence-counter.js';
import type { View } from '../storage/view.js';
import { checkColumnCount } from '../types/limits.js';
import { isNested, sameType } from '../types/sql-type.js';
import type { Heap } from '../wasm/heap.js';
import type {
  StoredColumnSchema,
  StoredDefinition,
  StoredMacro,
  StoredSchema,
  StoredSequence,
  StoredView,
} from './catalog-format.js';
import { insist } from './damage.js';

function checkKeys({ name, columns, indexes, foreignKeys = [], partitioning }: TableSchema): void {
  const keys = [...indexes, ...foreignKeys, ...(partitioning ? [partitioning] : [])];
  const isKey = (key: readonly number[]): boolean =>
    key.length > 0 && key.every((column) => column < columns.length && !isNested(columns[column].type));
  insist(
    keys.every((key) => isKey(key.columns)) &&
      indexes.every(({ isPrimary, isUnique }, at) => !isPrimary || (isUnique && at === 0)),
    `a key of table "${name}" is impossible`,
  );
}

/** Writes probe the indexes on both sides of a foreign key with each other's values. */
export function checkForeignKey(child: TableSchema, key: ForeignKey, parent: TableSchema | undefined): void {
  const problem = `a foreign key of table "${child.name}" fits no key`;
  insist(parent && key.referenced.length === key.columns.length, problem);
  const referenced = key.referenced.map((text) =>
    parent.columns.findIndex(({ name }) => foldName(name) === foldName(text)),
  );
  insist(parent.indexes.some((index) => hasColumns(index, referenced)) && !referenced.includes(-1), problem);
  insist(
    child.indexes.some((index) => hasColumns(index, key.columns)),
    problem,
  );
  insist(
    key.columns.every((column, at) => sameType(child.columns[column].type, parent.columns[referenced[at]].type)),
    problem,
  );
}

/** Makes the catalog's objects from what a file holds of them. */
export class CatalogRestorer {
  /** The functions that their SQL calls. */
  readonly functionNames: Set<string> = new Set();
  /** Tables get new ids, so no file can make two share one. */
  private readonly ids = new Map<number, number>();

  constructor(private readonly heap: Heap) {}

  schema(storedId: number, { columns, checks, foreignKeys, ...rest }: StoredSchema): TableSchema {
    checkColumnCount(columns.length);
    const schema: TableSchema = {
      ...rest,
      id: this.idOf(storedId),
      columns: columns.map((column) => this.column(column)),
      checks: checks?.map((check) => ({ ...check, expression: this.expression(check.text) })),
      foreignKeys: foreignKeys?.map((key) => ({ ...key, table: this.idOf(key.table) })),
    };
    insist(columns.length > 0, `table "${schema.name}" has no columns`);
    checkKeys(schema);
    return schema;
  }

  view(view: StoredView): View {
    return { ...view, query: parseKept(view.text, (parser) => parser.query(), this.functionNames) };
  }

  definition(stored: StoredDefinition): Definition {
    if (stored.kind === 'type') return stored;
    return stored.kind === 'sequence' ? this.sequence(stored) : this.macro(stored);
  }

  private idOf(storedId: number): number {
    const id = this.ids.get(storedId) ?? this.heap.kernels.nextId();
    this.ids.set(storedId, id);
    return id;
  }

  private expression(text: string): Expression {
    return parseKept(text, (parser) => parser.expression(), this.functionNames);
  }

  private column({ generated, ...column }: StoredColumnSchema): ColumnSchema {
    return {
      ...column,
      default: column.defaultText === undefined ? undefined : this.expression(column.defaultText),
      generated: generated && { ...generated, expression: this.expression(generated.text) },
    };
  }

  private macro(stored: StoredMacro): Definition {
    const { isTable, overloads } = parseKept(stored.text, parseMacro, this.functionNames);
    insist(isTable === (stored.kind === 'table macro'), `macro "${stored.name}" is of another kind`);
    return {
      ...stored,
      overloads: overloads.map(({ parameters, ...overload }, number) => ({
        ...overload,
        parameters: parameters.map((parameter, at) => ({
          ...parameter,
          type: stored.overloads[number].parameters[at].type,
        })),
      })),
    };
  }

  private sequence({ value, isTaken, owner, ...sequence }: StoredSequence): Definition {
    const { heap } = this;
    insist(sequence.options.increment !== 0n, `sequence "${sequence.name}" does not count`);
    const counter = new CounterBlock(sequence.options);
    new SequenceCounter(heap, counter.addressIn(heap), sequence.name).set(value, isTaken);
    return { ...sequence, counter, owner: owner === undefined ? undefined : this.idOf(owner) };
  }
}
