// The first run of each query is checked against DuckDB in test/queries/scripts.test.ts. Later ones are direct runs.

import { expect, onTestFinished, test, vi } from 'vitest';
import { rowsOf } from '../support/answers.js';
import { openForTest } from '../support/database.js';
import { SCRIPTS, statementsOf } from '../support/scripts.js';
import { isSweeping } from '../support/sweep.js';

const FILES = isSweeping ? SCRIPTS : ['joins.sql', 'keys.sql', 'ordering.sql'];

test.each(FILES)('the queries of %s give the same rows when they come again', async (file) => {
  const db = await openForTest();
  // No run is then abandoned for taking long.
  const clock = vi.spyOn(performance, 'now').mockReturnValue(0);
  onTestFinished(() => clock.mockRestore());
  for (const { sql, isQuery } of statementsOf(file)) {
    const answer = () => rowsOf(db, sql).catch(({ message }) => message);
    const first = await answer();
    if (!isQuery || /nextval|setval|currval|RETURNING/i.test(sql)) continue;
    for (let run = 0; run < 2; run++) expect.soft(await answer(), sql).toEqual(first);
  }
});
