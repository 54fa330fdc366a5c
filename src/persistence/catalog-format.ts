// How a file holds the catalog. Expressions and queries are kept as SQL text, so syntax trees are free to change.

import type { SequenceOptions } from '../sql/ast.js';
import type { Macro, NamedType, Sequence } from '../storage/definition.js';
import type { Rights } from '../storage/rights.js';
import type { Check, ColumnSchema, ForeignKey, IndexSchema, TableSchema } from '../storage/schema.js';
import type { View } from '../storage/view.js';
import { withCollation } from '../types/collation.js';
import { enumOf } from '../types/enum-labels.js';
import { arrayOf, entryTypesOf, listOf, MAX_ARRAY_SIZE, mapOf, structOf, tupleOf } from '../types/nested-type.js';
import {
  type Column,
  collationOf,
  decimal,
  isDecimal,
  isEnum,
  isMap,
  isNested,
  isPlainText,
  isStruct,
  MAX_DECIMAL_PRECISION,
  type SimpleTypeName,
  type SqlType,
  VARCHAR,
} from '../types/sql-type.js';
import { TYPES } from '../types/type-table.js';
import {
  type ByteReader,
  type ByteWriter,
  type Codec,
  count,
  flag,
  int64,
  list,
  mapped,
  oneOf,
  optional,
  record,
  text,
} from './codec.js';
import { insist } from './damage.js';

type Commented<Item> = Item & { readonly comment?: string };
type Replaced<Item, Fields, Dropped extends keyof Item = never> = Omit<Item, keyof Fields | Dropped> & Fields;

export type StoredColumnSchema = Replaced<ColumnSchema, { readonly generated?: { readonly text: string } }, 'default'>;
export type StoredSchema = Replaced<
  TableSchema,
  { readonly columns: readonly StoredColumnSchema[]; readonly checks?: readonly Omit<Check, 'expression'>[] },
  'id'
>;
export type StoredView = Omit<View, 'query'>;
/** The types of parameters are kept beside the text, since the named types in that may be gone. */
type StoredOverload = { readonly parameters: readonly { readonly type?: SqlType }[] };
export type StoredMacro = Commented<Replaced<Macro, { readonly overloads: readonly StoredOverload[] }>>;
export type StoredSequence = Commented<
  Replaced<Sequence, { readonly value: bigint; readonly isTaken: boolean }, 'counter'>
>;
export type StoredDefinition = Commented<NamedType> | StoredMacro | StoredSequence;

const optionalText = optional(text);
const positions = list(count);
const texts = list(text);

function writeType(out: ByteWriter, type: SqlType): void {
  text.write(out, type.name);
  if (isDecimal(type)) for (const digits of [type.precision, type.scale]) count.write(out, digits);
  else if (isEnum(type)) texts.write(out, type.labels);
  else if (isStruct(type)) fields.write(out, type.fields);
  else if (isNested(type)) {
    if (type.size) count.write(out, type.size);
    for (const part of isMap(type) ? entryTypesOf(type) : [type.element]) writeType(out, part);
  } else {
    // This does not compile once there is a type with other parameters.
    const plain: { readonly name: SimpleTypeName } = type;
    if (isPlainText(plain)) optionalText.write(out, collationOf(plain));
  }
}

function readType(input: ByteReader): SqlType {
  const name = text.read(input);
  switch (name) {
    case 'VARCHAR': {
      const collation = optionalText.read(input);
      return collation ? withCollation(VARCHAR, collation) : VARCHAR;
    }
    case 'DECIMAL': {
      const [precision, scale] = [count.read(input), count.read(input)];
      insist(precision >= Math.max(1, scale) && precision <= MAX_DECIMAL_PRECISION, 'a DECIMAL has impossible digits');
      return decimal(precision, scale);
    }
    case 'ENUM':
      return enumOf(texts.read(input));
    case 'ARRAY': {
      const size = count.read(input);
      insist(size >= 1 && size <= MAX_ARRAY_SIZE, 'an ARRAY has an impossible size');
      return arrayOf(readType(input), size);
    }
    case 'LIST':
      return listOf(readType(input));
    case 'MAP':
      return mapOf(readType(input), readType(input));
    case 'STRUCT':
      return structOf(fields.read(input));
    case 'TUPLE':
      return tupleOf(fields.read(input).map((field) => field.type));
    default:
      insist(Object.hasOwn(TYPES, name), 'a type is not known');
      return { name: name as SimpleTypeName };
  }
}

const type: Codec<SqlType> = { write: writeType, read: readType };
const fields: Codec<readonly Column[]> = list(record<Column>({ name: text, type }));

const madeBy = optional(record<Rights>({ schema: optionalText, files: flag }));

const schemaOfName = mapped(
  record<{ key: string; schema: string }>({ key: text, schema: text }),
  ([key, schema]: readonly [string, string]) => ({ key, schema }),
  ({ key, schema }) => [key, schema] as const,
);

const column = record<StoredColumnSchema>({
  name: text,
  type,
  notNull: flag,
  defaultText: optionalText,
  generated: optional(record({ text })),
  inferred: optional(oneOf('fromValues', 'fromNulls')),
  comment: optionalText,
});

const index = record<IndexSchema>({
  name: optionalText,
  constraint: optionalText,
  columns: positions,
  isPrimary: flag,
  isUnique: flag,
  comment: optionalText,
});

export const SCHEMA: Codec<StoredSchema> = record<StoredSchema>({
  name: text,
  columns: list(column),
  indexes: list(index),
  checks: optional(list(record<Omit<Check, 'expression'>>({ name: optionalText, text }))),
  foreignKeys: optional(
    list(record<ForeignKey>({ name: optionalText, columns: positions, table: count, referenced: texts })),
  ),
  partitioning: optional(record({ columns: positions, count })),
  madeBy,
  comment: optionalText,
});

export const VIEW: Codec<StoredView> = record<StoredView>({
  name: text,
  text,
  columns: texts,
  firstColumns: list(record<Commented<Column>>({ name: text, type, comment: optionalText })),
  schemasOfNames: optional(list(schemaOfName)),
  madeBy,
  comment: optionalText,
});

const macro = record<Omit<StoredMacro, 'kind'>>({
  name: text,
  text,
  overloads: list(record<StoredOverload>({ parameters: list(record({ type: optional(type) })) })),
  madeBy,
  comment: optionalText,
});

const DEFINITIONS = {
  type: record<Commented<Omit<NamedType, 'kind'>>>({ name: text, type, uses: texts, comment: optionalText }),
  macro,
  'table macro': macro,
  sequence: record<Omit<StoredSequence, 'kind'>>({
    name: text,
    options: record<SequenceOptions>({ start: int64, increment: int64, min: int64, max: int64, cycles: flag }),
    value: int64,
    isTaken: flag,
    owner: optional(count),
    comment: optionalText,
  }),
} satisfies Record<StoredDefinition['kind'], unknown>;

const definitionKind = oneOf('type', 'macro', 'table macro', 'sequence');

export const DEFINITION: Codec<StoredDefinition> = {
  write(out, definition) {
    definitionKind.write(out, definition.kind);
    (DEFINITIONS[definition.kind] as Codec<object>).write(out, definition);
  },
  read(input) {
    const kind = definitionKind.read(input);
    return { ...DEFINITIONS[kind].read(input), kind } as StoredDefinition;
  },
};
