// Where DuckDB's answer to a random query cannot be taken as it is.

import { oracleAnswer } from '../../support/oracle.js';

const OVERFLOW = /overflow|out of range|could not (cast|convert)|does not fit/i;
/** DuckDB sums integers in 128 bits. */
const SUM_BEYOND_BIGINT = /^Overflow in sum: the total does not fit a BIGINT/;
/** DuckDB cannot run a few valid queries: some with an inequality of intervals in a semi join, or a range of lists. */
const ORACLE_GAP = /Unimplemented type for|Invalid type for BETWEEN/;
const FILTER_START = /\b(?:WHERE|HAVING|(?<!DISTINCT )ON) /g;

/**
 * Whether DuckDB overflows too once filters let more rows through, since each engine may filter in an order of its own.
 * One clause at a time is still computed, with OR for AND so that no conjunct keeps a row from another.
 */
async function overflowsInRejectedRow(oracle, sql, parameters) {
  const loosened = sql.replaceAll(' AND (', ' OR (');
  const computedClauses = [-1, ...Array.from(loosened.matchAll(FILTER_START), ({ index }) => index)];
  let overflows = false;
  await oracle.run('PRAGMA disable_optimizer');
  const opened = computedClauses.map((computed) =>
    loosened.replace(FILTER_START, (start, at) => (at === computed ? start : `${start}true OR `)),
  );
  // As it is written, the query may overflow in DuckDB too, whose optimiser turns `x + 1 = 10` into `x = 9`.
  for (const variant of [sql, ...opened]) {
    overflows ||= await oracleAnswer(oracle, variant, parameters).then(
      () => false,
      ({ message }) => OVERFLOW.test(message),
    );
  }
  await oracle.run('PRAGMA enable_optimizer');
  return overflows;
}

/** DuckDB's optimiser has faults of its own, such as dropping a LIMIT. Where it changes an answer, the plain one counts. */
export async function plainAnswer(oracle, sql, parameters) {
  await oracle.run('PRAGMA disable_optimizer');
  return oracleAnswer(oracle, sql, parameters).finally(() => oracle.run('PRAGMA enable_optimizer'));
}

/** The optimiser also fails its own assertions on a few queries. */
export function answerDespiteFaults(oracle, sql, parameters) {
  return oracleAnswer(oracle, sql, parameters).catch((error) =>
    /^INTERNAL.*Optimizer/s.test(error.message) ? plainAnswer(oracle, sql, parameters) : Promise.reject(error),
  );
}

export function isOracleExcused({ message }) {
  return OVERFLOW.test(message) || ORACLE_GAP.test(message);
}

/** Whether morseldb may fail so. `hasAnswer` says that DuckDB did not. */
export async function isExcused({ message }, hasAnswer, oracle, sql, parameters) {
  if (!OVERFLOW.test(message)) return false;
  return !hasAnswer || SUM_BEYOND_BIGINT.test(message) || overflowsInRejectedRow(oracle, sql, parameters);
}
