import {
  type ColumnMetadata,
  type DatabaseIntrospector,
  type DatabaseMetadataOptions,
  type Kysely,
  type SchemaMetadata,
  sql,
  type TableMetadata,
} from 'kysely';

/** Kysely's versions export these names from different paths, so they are repeated here. */
const MIGRATION_TABLES = ['kysely_migration', 'kysely_migration_lock'];

type CatalogColumn = Omit<ColumnMetadata, 'comment'> & {
  schema: string;
  table: string;
  isView: boolean;
  comment: string | null;
};

/** Temporary tables and the system's own views belong to other databases of the catalog, and are left out. */
export class MorselIntrospector implements DatabaseIntrospector {
  constructor(private readonly db: Kysely<unknown>) {}

  async getSchemas(): Promise<SchemaMetadata[]> {
    const schemas = sql<SchemaMetadata>`
      SELECT schema_name AS name FROM duckdb_schemas() WHERE database_name = current_database() ORDER BY name`;
    return (await schemas.execute(this.db)).rows;
  }

  async getTables(options?: DatabaseMetadataOptions): Promise<TableMetadata[]> {
    const tables: (TableMetadata & { isForeign: boolean })[] = [];
    for (const { schema, table: name, isView, comment, ...column } of await this.readColumns()) {
      const last = tables.at(-1);
      if (last?.schema !== schema || last.name !== name)
        tables.push({ schema, name, isView, isForeign: false, columns: [] });
      tables.at(-1)?.columns.push(comment === null ? column : { ...column, comment });
    }
    return tables.filter(({ name }) => options?.withInternalKyselyTables || !MIGRATION_TABLES.includes(name));
  }

  async getMetadata(options?: DatabaseMetadataOptions): Promise<{ tables: TableMetadata[] }> {
    return { tables: await this.getTables(options) };
  }

  private async readColumns(): Promise<CatalogColumn[]> {
    const columns = sql<CatalogColumn>`
      SELECT
        schema_name AS "schema",
        table_name AS "table",
        table_oid IN (SELECT view_oid FROM duckdb_views()) AS "isView",
        column_name AS name,
        data_type AS "dataType",
        is_nullable AS "isNullable",
        column_default IS NOT NULL AS "hasDefaultValue",
        coalesce(column_default LIKE 'nextval(%', false) AS "isAutoIncrementing",
        comment
      FROM duckdb_columns()
      WHERE database_name = current_database()
      ORDER BY schema_name, table_name, column_index`;
    return (await columns.execute(this.db)).rows;
  }
}
