import type { DataType, Schema } from 'apache-arrow';
import type { Column, SqlType } from '../../types/sql-type.js';
import type { ArrowModule } from './load-arrow.js';

const schemas = new WeakMap<readonly Column[], Schema>();

function arrowTypeOf(arrow: ArrowModule, type: SqlType): DataType {
  switch (type.name) {
    case 'BOOLEAN':
      return new arrow.Bool();
    case 'TINYINT':
      return new arrow.Int8();
    case 'SMALLINT':
      return new arrow.Int16();
    case 'NULL':
    case 'INTEGER':
      return new arrow.Int32();
    case 'BIGINT':
      return new arrow.Int64();
    case 'FLOAT':
      return new arrow.Float32();
    case 'DOUBLE':
      return new arrow.Float64();
    case 'DECIMAL':
      return new arrow.Decimal(type.scale, type.precision, 128);
    case 'VARCHAR':
      return new arrow.Utf8();
    case 'BLOB':
      return new arrow.Binary();
    case 'DATE':
      return new arrow.DateDay();
    case 'TIMESTAMP':
      return new arrow.TimestampMicrosecond();
    case 'TIMESTAMPTZ':
      return new arrow.TimestampMicrosecond('UTC');
    case 'TIME':
      return new arrow.TimeMicrosecond();
    case 'INTERVAL':
      return new arrow.IntervalMonthDayNano();
  }
}

/** Made once for each array of columns, since a prepared statement passes the same one each time. */
export function arrowSchemaOf(arrow: ArrowModule, columns: readonly Column[]): Schema {
  let schema = schemas.get(columns);
  if (!schema) {
    schema = new arrow.Schema(columns.map(({ name, type }) => new arrow.Field(name, arrowTypeOf(arrow, type), true)));
    schemas.set(columns, schema);
  }
  return schema;
}
