import type { Schema } from 'apache-arrow';
import type { Column } from '../../types/sql-type.js';
import { traitsOf } from '../../types/sql-type.js';
import type { ArrowModule } from './load-arrow.js';

const schemas = new WeakMap<readonly Column[], Schema>();

/** The schema is made once for each array of columns, since a prepared statement passes the same one each time. */
export function arrowSchemaOf(arrow: ArrowModule, columns: readonly Column[]): Schema {
  let schema = schemas.get(columns);
  if (!schema) {
    schema = new arrow.Schema(
      columns.map(({ name, type }) => new arrow.Field(name, traitsOf(type).arrow.type(arrow, type), true)),
    );
    schemas.set(columns, schema);
  }
  return schema;
}
