import { DataType } from 'apache-arrow';
import { arrays } from './database.js';

const EXACT_ROWS = { rowMode: 'array', bigints: 'string', decimals: 'string', timestamps: 'string' } as const;
const INTEGER_NAMES = { 8: 'TINYINT', 16: 'SMALLINT', 32: 'INTEGER', 64: 'BIGINT' };

/** A TUPLE leaves as a struct whose fields are numbered. */
function structTypeOf(fields) {
  if (fields.length === 0) return 'STRUCT';
  if (fields.every(({ name }, position) => name === `element${position + 1}`))
    return `TUPLE(${fields.map(({ type }) => sqlTypeOf(type)).join(', ')})`;
  return `STRUCT(${fields.map(({ name, type }) => `"${name.replaceAll('"', '""')}" ${sqlTypeOf(type)}`).join(', ')})`;
}

function sqlTypeOf(type) {
  if (DataType.isList(type)) return `${sqlTypeOf(type.valueType)}[]`;
  if (DataType.isFixedSizeList(type)) return `${sqlTypeOf(type.valueType)}[${type.listSize}]`;
  if (DataType.isMap(type)) return `MAP(${sqlTypeOf(type.keyType)}, ${sqlTypeOf(type.valueType)})`;
  if (DataType.isStruct(type)) return structTypeOf(type.children);
  if (DataType.isDictionary(type)) return 'ENUM';
  if (DataType.isInt(type)) return (type.isSigned ? '' : 'U') + INTEGER_NAMES[type.bitWidth];
  if (DataType.isDecimal(type)) return `DECIMAL(${type.precision},${type.scale})`;
  if (DataType.isTimestamp(type))
    return type.timezone ? 'TIMESTAMP WITH TIME ZONE' : `TIMESTAMP${['_S', '_MS', '', '_NS'][type.unit]}`;
  if (DataType.isTime(type)) return 'TIME';
  if (DataType.isInterval(type)) return 'INTERVAL';
  if (DataType.isDate(type)) return 'DATE';
  return { Bool: 'BOOLEAN', Float32: 'FLOAT', Float64: 'DOUBLE', Binary: 'BLOB', Utf8: 'VARCHAR' }[String(type)];
}

/** A map or a struct of either engine, as pairs. */
function entriesOf(value) {
  if (value instanceof Map) return [...value];
  if (value.constructor === Object) return Object.entries(value);
  if (value.constructor.name === 'DuckDBMapValue') return value.entries.map(({ key, value }) => [key, value]);
  return value.constructor.name === 'DuckDBStructValue' ? Object.entries(value.entries) : undefined;
}

/** The last digits of a floating-point sum depend on its order, and either zero may stand for a group that holds both. */
function cellText(value) {
  if (value === null) return 'NULL';
  const entries = entriesOf(value);
  if (entries) return `{${entries.map((entry) => entry.map(cellText).join(': ')).join(', ')}}`;
  if (Array.isArray(value) || value.items) return `[${(value.items ?? value).map(cellText).join(', ')}]`;
  if (value instanceof Uint8Array || value.bytes) return `[${[...(value.bytes ?? value)]}]`;
  const isRounded = typeof value === 'number' && !Number.isSafeInteger(value);
  return JSON.stringify(String(isRounded ? Number(value.toPrecision(12)) : value));
}

/** Whether the query itself has an ORDER BY, and not just a subquery of it. */
function isOrdered(sql) {
  const outer = sql.replace(/\([^()]*\)/g, '');
  return outer === sql ? /\bORDER BY\b/i.test(sql) : isOrdered(outer);
}

export function rowTexts(sql, rows) {
  const texts = rows.map((row) => row.map(cellText).join(', '));
  return isOrdered(sql) ? texts : texts.sort();
}

/** Each column as its name and type. */
export async function columnsOf(db, sql, parameters = []) {
  const { schema } = await db.query(sql, parameters);
  const types = schema.fields.map(({ type }) => sqlTypeOf(type));
  // Arrow does not tell a HUGEINT from a DECIMAL, nor has its schema the labels of an ENUM.
  const isUnclear = (type) => type === 'DECIMAL(38,0)' || type === 'ENUM';
  const needsMore = types.some(isUnclear) && /^\s*(SELECT|VALUES|FROM|WITH|\()/i.test(sql);
  const described = needsMore ? await db.rows(`DESCRIBE ${sql}`, parameters) : [];
  return schema.fields.map(({ name }, at) => {
    const type = (isUnclear(types[at]) && described[at]?.column_type) || types[at];
    // The oracle calls a HUGEINT a BIGINT.
    return `${name}: ${type === 'HUGEINT' ? 'BIGINT' : type}`;
  });
}

/** Each row as a line of text. They are sorted, unless the query gives them an order. */
export async function rowsOf(db, sql, parameters = []) {
  return rowTexts(sql, await db.rows(sql, parameters, EXACT_ROWS));
}

/** The columns of a source, and its rows as text. */
export async function ownTable(db, source) {
  const described = await arrays(db, `DESCRIBE FROM ${source}`);
  const texts = described.map(([name]) => `"${name.replaceAll('"', '""')}"::VARCHAR`);
  return {
    columns: described.map(([name, type]) => `${name} ${type}`),
    rows: await arrays(db, `SELECT ${texts} FROM ${source}`),
  };
}
