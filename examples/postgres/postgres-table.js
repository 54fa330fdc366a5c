import pg from 'pg';

const BATCH_ROWS = 10_000;

/** Values stay text, which morseldb casts to the declared types. So no DECIMAL is rounded, and no DATE takes a zone. */
const AS_TEXT = { getTypeParser: () => (text) => text };

/** The client would write a Date in the local zone. */
const toParameter = (value) => (value instanceof Date ? value.toISOString() : value);

/** The query for the columns and rows that morseldb asks for. Every value is a parameter. */
export function sliceOf(table, { columns, filters }) {
  const values = [];
  const conditions = filters.map(({ column, operator, value }) => {
    const name = pg.escapeIdentifier(column);
    if (value === undefined) return `${name} ${operator}`;
    values.push(operator === 'IN' ? value.map(toParameter) : toParameter(value));
    if (operator === 'IN') return `${name} = ANY($${values.length})`;
    if (operator === '=' || typeof value !== 'string') return `${name} ${operator} $${values.length}`;
    // morseldb orders text by its bytes, whatever the server's locale.
    return `${name}::text COLLATE "C" ${operator} $${values.length}`;
  });
  const where = conditions.length > 0 ? ` WHERE ${conditions.join(' AND ')}` : '';
  const list = columns.map((column) => pg.escapeIdentifier(column)).join(', ');
  return { text: `SELECT ${list} FROM ${pg.escapeIdentifier(table)}${where}`, values };
}

/** The options of `createTableFunction` for a table on the server. `columns` has the SQL type of each. */
export function postgresTable(pool, table, columns) {
  return {
    columns,
    async *scan(request) {
      const { text, values } = sliceOf(table, request);
      const client = await pool.connect();
      // The query that is under way reports a lost connection. Without a listener, it would also end the process.
      const ignore = () => {};
      // Closing the connection ends a FETCH that is under way.
      const stop = () => client.end();
      client.on('error', ignore);
      request.signal.addEventListener('abort', stop);
      let isWhole = false;
      try {
        request.signal.throwIfAborted();
        await client.query('BEGIN READ ONLY; SET LOCAL client_connection_check_interval = 200');
        await client.query(`DECLARE slice NO SCROLL CURSOR FOR ${text}`, values);
        // The next batch is fetched only when morseldb has read the last.
        for (let count = BATCH_ROWS; count === BATCH_ROWS; ) {
          const { rows } = await client.query({ text: `FETCH ${BATCH_ROWS} FROM slice`, types: AS_TEXT });
          count = rows.length;
          yield rows;
        }
        await client.query('COMMIT');
        isWhole = true;
      } finally {
        request.signal.removeEventListener('abort', stop);
        if (isWhole) client.off('error', ignore);
        // A connection that is still in its transaction does not go back to the pool.
        client.release(!isWhole);
      }
    },
  };
}
