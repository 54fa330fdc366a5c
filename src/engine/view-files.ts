import type { PlanRequest } from '../plan/plan-request.js';
import type { FileReference, Name, Statement } from '../sql/ast.js';
import { fullName, MAIN_SCHEMA, partsOf, searchPathOf } from '../storage/names.js';
import type { View } from '../storage/view.js';

/** The files of the views that these names may stand for, and of the views in those. A `WITH` query may still hide one. */
export function filesOfViews(request: PlanRequest, statement: Statement, tableNames: readonly Name[]): FileReference[] {
  const views = new Set<View>();
  const visit = (names: readonly Name[], homeSchema: string): void => {
    for (const name of names) {
      const schema = searchPathOf(name, homeSchema).find((schema) =>
        request.manifest.hasName(fullName(name.text, schema)),
      );
      const view = schema && request.manifest.findView(fullName(name.text, schema));
      if (!view || views.has(view)) continue;
      views.add(view);
      pending.push([view.tableNames, partsOf(view.name).schema]);
    }
  };
  const pending: [names: readonly Name[], homeSchema: string][] = [
    [tableNames, (statement.kind === 'createView' && statement.name.schema) || MAIN_SCHEMA],
  ];
  for (const [names, homeSchema] of pending) visit(names, homeSchema);
  return [...views].flatMap(({ files }) => files);
}
