import { expect, test } from 'vitest';
import { openForTest, workOf } from '../../support/database.js';
import { askOracle, oracleForTest } from '../../support/oracle.js';

/** Each gives a time that grows with `#`. A search starts in a bucket of equal width, which skewed times crowd. */
const TIMES = {
  even: '# * 3',
  skewed: '# * # * # * #',
  'with both ends of BIGINT': 'CASE # WHEN 0 THEN -9223372036854775808 WHEN 39998 THEN 9223372036854775807 ELSE # END',
  'in clusters': '(# // 5000 * 1e12 + #)::DOUBLE',
};

test.each(Object.entries(TIMES))('ASOF looks at one candidate a row, where times are %s', async (_, time) => {
  const setup = `CREATE TABLE quote AS SELECT i AS id, i % 3 AS g, ${time.replaceAll('#', 'i')} AS t FROM range(0, 40000, 2) r(i);
    CREATE TABLE trade AS SELECT i % 4 AS g, ${time.replaceAll('#', '(i * 7919 % 40009)')} AS t FROM range(9000) r(i)`;
  const [db, oracle] = await Promise.all([openForTest({}, setup), oracleForTest(setup)]);
  for (const on of ['a.t >= b.t', 'a.t < b.t', 'a.g = b.g AND a.t > b.t', 'a.g = b.g AND a.t <= b.t']) {
    const sql = `SELECT count(id)::INTEGER, sum(id)::INTEGER FROM trade a ASOF LEFT JOIN quote b ON ${on}`;
    const { result, total } = await workOf(db, sql);
    expect(result, on).toEqual(await askOracle(oracle, sql));
    expect(total('RangeJoin', 'candidates'), on).toBe(result[0][0]);
  }
});
