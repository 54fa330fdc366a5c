import type { Field, Schema } from 'apache-arrow';
import { partsOf } from '../../types/nested-type.js';
import type { Column } from '../../types/sql-type.js';
import { traitsOf } from '../../types/sql-type.js';
import type { ArrowModule } from './load-arrow.js';

const schemas = new WeakMap<readonly Column[], Schema>();

function fieldOf(arrow: ArrowModule, { name, type }: Column): Field {
  const parts = partsOf(type).map((part) => fieldOf(arrow, part));
  const form = traitsOf(type).arrow;
  const metadata = form.extension ? new Map([['ARROW:extension:name', form.extension]]) : undefined;
  return new arrow.Field(name, form.type(arrow, type, parts), true, metadata);
}

/** The schema is made once for each array of columns, since a prepared statement passes the same one each time. */
export function arrowSchemaOf(arrow: ArrowModule, columns: readonly Column[]): Schema {
  let schema = schemas.get(columns);
  if (!schema) {
    schema = new arrow.Schema(columns.map((column) => fieldOf(arrow, column)));
    schemas.set(columns, schema);
  }
  return schema;
}
