// The views of the SQL standard, with the columns that DuckDB gives them.

import { DATABASE_NAME } from '../../../storage/names.js';
import type { PlanContext } from '../../plan-context.js';
import { columnNames, constraintsOf, isKey, type ListedConstraint } from './constraints.js';
import { createViewText, generationTextOf, listedDefaultOf, typeNameOf } from './create-text.js';
import { type ListedRow, type Listings, yesOrNo } from './listing.js';
import { type CatalogObject, PG_CATALOG, relationsOf, schemasOf, USER_NAME, viewsOf } from './objects.js';
import { precisionOf } from './type-rows.js';

const TABLE = 'table_catalog table_schema table_name';
const CONSTRAINT = 'constraint_catalog constraint_schema constraint_name';

/** The three columns that name something, each of which begins with `prefix`. */
function named(prefix: string, { place, name }: Pick<CatalogObject, 'place' | 'name'>): ListedRow {
  return {
    [`${prefix}_catalog`]: place.database_name,
    [`${prefix}_schema`]: place.schema_name,
    [`${prefix}_name`]: name,
  };
}

function tables(context: PlanContext): ListedRow[] {
  return relationsOf(context).map((object) => ({
    ...named('table', object),
    table_type: object.view ? 'VIEW' : object.isTemporary ? 'LOCAL TEMPORARY' : 'BASE TABLE',
    commit_action: !object.view && object.isTemporary ? 'PRESERVE' : undefined,
    is_insertable_into: yesOrNo(!object.view),
    TABLE_COMMENT: object.comment,
  }));
}

function columns(context: PlanContext): ListedRow[] {
  return relationsOf(context).flatMap((object) =>
    object.columns.map((column, position) => ({
      ...named('table', object),
      ...precisionOf(column.type),
      column_name: column.name,
      ordinal_position: position + 1,
      column_default: listedDefaultOf(column),
      is_nullable: yesOrNo(!column.notNull),
      data_type: typeNameOf(column.type),
      is_generated: column.generated ? 'ALWAYS' : 'NEVER',
      generation_expression: generationTextOf(column),
      COLUMN_COMMENT: column.comment,
    })),
  );
}

/** To the standard, NOT NULL is a check. */
function rowOf({ owner, name, type, text }: ListedConstraint): ListedRow {
  return {
    ...named('table', owner),
    ...named('constraint', { ...owner, name }),
    constraint_type: type === 'NOT NULL' ? 'CHECK' : type,
    constraint_text: text,
  };
}

function rowsByColumn(constraint: ListedConstraint): ListedRow[] {
  const { owner, type, text, referenced } = constraint;
  return columnNames(owner, constraint.columns).map((name, position) => ({
    ...rowOf(constraint),
    column_name: name,
    ordinal_position: position + 1,
    position_in_unique_constraint: referenced && position + 1,
    check_clause: type === 'CHECK' ? text : `${name} IS NOT NULL`,
  }));
}

function declaredConstraints(context: PlanContext): ListedConstraint[] {
  return constraintsOf(context).filter(({ type }) => type !== 'NOT NULL');
}

function references(context: PlanContext): ListedRow[] {
  const constraints = constraintsOf(context);
  return constraints.flatMap((constraint) => {
    const { referenced } = constraint;
    if (!referenced) return [];
    const key = constraints.find(
      (other) =>
        isKey(other) &&
        other.owner.oid === referenced.table.oid &&
        other.columns.length === referenced.columns.length &&
        other.columns.every((column) => referenced.columns.includes(column)),
    );
    return [{ ...rowOf(constraint), ...(key && named('unique_constraint', { ...key.owner, name: key.name })) }];
  });
}

export const INFORMATION_VIEWS: Listings = {
  schemata: {
    heading: `catalog_name schema_name schema_owner=${USER_NAME} default_character_set_catalog
      default_character_set_schema default_character_set_name sql_path`,
    rows: (context) => schemasOf(context).map((place) => ({ ...place, catalog_name: place.database_name })),
  },
  tables: {
    heading: `${TABLE} table_type self_referencing_column_name reference_generation user_defined_type_catalog
      user_defined_type_schema user_defined_type_name is_insertable_into is_typed=NO commit_action TABLE_COMMENT`,
    rows: tables,
  },
  columns: {
    heading: `${TABLE} column_name ordinal_position:INTEGER column_default is_nullable data_type
      character_maximum_length:INTEGER character_octet_length:INTEGER numeric_precision:INTEGER
      numeric_precision_radix:INTEGER numeric_scale:INTEGER datetime_precision:INTEGER interval_type
      interval_precision:INTEGER character_set_catalog character_set_schema character_set_name collation_catalog
      collation_schema collation_name domain_catalog domain_schema domain_name udt_catalog udt_schema udt_name
      scope_catalog scope_schema scope_name maximum_cardinality:BIGINT dtd_identifier is_self_referencing:BOOLEAN
      is_identity:BOOLEAN identity_generation identity_start identity_increment identity_maximum identity_minimum
      identity_cycle:BOOLEAN is_generated=NEVER generation_expression is_updatable:BOOLEAN COLUMN_COMMENT`,
    rows: columns,
  },
  views: {
    heading: `${TABLE} view_definition check_option=NONE is_updatable=NO is_insertable_into=NO is_trigger_updatable=NO
      is_trigger_deletable=NO is_trigger_insertable_into=NO`,
    rows: (context) =>
      viewsOf(context).map((view) => ({ ...named('table', view), view_definition: createViewText(view) })),
  },
  table_constraints: {
    heading: `${CONSTRAINT} ${TABLE} constraint_type is_deferrable=NO initially_deferred=NO enforced=YES
      nulls_distinct=YES`,
    rows: (context) => constraintsOf(context).map(rowOf),
  },
  key_column_usage: {
    heading: `${CONSTRAINT} ${TABLE} column_name ordinal_position:BIGINT position_in_unique_constraint:BIGINT`,
    rows: (context) =>
      constraintsOf(context)
        .filter((constraint) => isKey(constraint) || constraint.referenced)
        .flatMap(rowsByColumn),
  },
  referential_constraints: {
    heading: `${CONSTRAINT} unique_constraint_catalog unique_constraint_schema unique_constraint_name match_option=NONE
      update_rule delete_rule`,
    rows: (context) =>
      references(context).map((row) => ({ ...row, update_rule: 'NO ACTION', delete_rule: 'NO ACTION' })),
  },
  constraint_column_usage: {
    heading: `${TABLE} column_name ${CONSTRAINT} constraint_type constraint_text`,
    rows: (context) => declaredConstraints(context).flatMap(rowsByColumn),
  },
  constraint_table_usage: {
    heading: `${TABLE} ${CONSTRAINT} constraint_type`,
    rows: (context) => declaredConstraints(context).map(rowOf),
  },
  check_constraints: {
    heading: `${CONSTRAINT} check_clause`,
    rows: (context) =>
      constraintsOf(context)
        .filter(({ type }) => type === 'CHECK' || type === 'NOT NULL')
        .flatMap(rowsByColumn),
  },
  character_sets: {
    heading: `character_set_catalog character_set_schema character_set_name=UTF8 character_repertoire=UCS
      form_of_use=UTF8 default_collate_catalog=${DATABASE_NAME} default_collate_schema=${PG_CATALOG}
      default_collate_name=ucs_basic`,
    rows: () => [{}],
  },
};
