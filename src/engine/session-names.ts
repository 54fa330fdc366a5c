import type { PlanRequest } from '../plan/plan-request.js';
import type { Statement } from '../sql/ast.js';
import type { ScriptCache } from './script-cache.js';

/** `sql` is the script in which it was written. */
export type Prepared = Statement & { kind: 'prepare'; sql: string };

/** What `SET VARIABLE` and `PREPARE` have named, by folded names. As in DuckDB, a rollback undoes neither. */
export interface SessionNames {
  /** The map is replaced when a variable changes, so a kept plan can tell. */
  variables: PlanRequest['variables'];
  readonly prepared: Map<string, Prepared>;
  /** Each connection has its own, since one text can mean different things in two. */
  readonly scripts: ScriptCache;
}
