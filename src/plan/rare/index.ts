// This loads on first use. The rest of the planner reaches it only through `rare`.

import type { FunctionEntry } from '../../functions/catalog.js';
import { SYSTEM_FUNCTIONS } from './catalog/system-functions.js';
import { PLANNED_TABLES } from './table-functions.js';

export { resolveFile } from './bind-file.js';
export { describe } from './catalog/pragmas.js';
export { bindSystemView } from './catalog/system-views.js';
export { bindMacroCall, bindTableMacro } from './expand-macro.js';
export { fetchRowCount, limitedToShare, sampled } from './fewer-rows.js';
export { fullJoinOnSubqueries } from './full-join.js';
export { bindViewAsMaker, bindWithCommonRights } from './makers-rights.js';
export { nearestRows } from './nearest.js';
export { asOfJoin, positionalJoin } from './paired-joins.js';
export { bindPivot } from './pivot.js';
export { bindRecursion } from './recursion.js';
export { checkRowidsOfWrite, findRowid, withRowids } from './rowid.js';
export { expandStars } from './stars.js';
export { planDropDefinition, planRareStatement } from './statements/plan-rare-statement.js';
export { summarize } from './summarize.js';
export { bindPlannedTable } from './table-functions.js';
export { bindUnpivot } from './unpivot.js';
export { bindUserTable } from './user-table.js';

export const FUNCTIONS: readonly FunctionEntry[] = [...SYSTEM_FUNCTIONS, ...PLANNED_TABLES];
