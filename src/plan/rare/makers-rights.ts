// SQL that the catalog keeps runs in other people's statements. These decide whose rights it has there.

import type { Rights } from '../../storage/rights.js';
import type { View } from '../../storage/view.js';
import { MorselError, UnknownName } from '../../types/errors.js';
import type { Relation } from '../bind/scope.js';
import type { PlanContext } from '../plan-context.js';
import type { PlanRequest } from '../plan-request.js';
import { bindSealedView } from './seal-view.js';

/** No temporary object has this prefix. */
const NO_TEMP_PREFIX = '#.';

/** A confined connection's SQL learns nothing of another's session, and so cannot store it where its maker can read. */
function withRights({ request, catalog }: PlanContext, rights: Rights | undefined): PlanRequest {
  const { isReadOnly, trusted } = catalog.permissions;
  if (!rights?.schema || rights.schema === catalog.confinement)
    return { ...request, permissions: { ...catalog.permissions, rights } };
  const permissions = { isReadOnly, trusted, rights, tempPrefix: NO_TEMP_PREFIX };
  return { ...request, permissions, variables: new Map(), isOfAnother: true };
}

/** A view has the rights of its maker, whether those are more or fewer than its reader's. */
export function bindViewAsMaker(
  context: PlanContext,
  view: View,
  bind: () => Relation | undefined,
): Relation | undefined {
  const { confinement, permissions } = context.catalog;
  if (!view.madeBy?.schema && (confinement || permissions.seal)) return bindSealedView(context, view, bind);
  const hasFilesForReader = permissions.rights?.files === false && view.madeBy?.files !== false;
  if (!hasFilesForReader) return context.under(withRights(context, view.madeBy), bind);
  // Unless it is sealed, the reader's variables and macros could choose which file it reads.
  if (context.request.viewsToSeal?.includes(view)) return bindSealedView(context, view, bind);
  return context.under({ ...withRights(context, { ...view.madeBy, files: false }), unsealedView: view }, bind);
}

/** A macro, a default or a check has only the rights that both its maker and its user have. `at` is where a macro is called. */
export function bindWithCommonRights<Result>(
  context: PlanContext,
  { name, madeBy }: { readonly name: string; readonly madeBy?: Rights },
  bind: () => Result,
  at?: number,
): Result {
  const own = context.catalog.permissions.rights;
  const rights = madeBy ? { schema: own?.schema ?? madeBy.schema, files: madeBy.files && own?.files !== false } : own;
  try {
    return rights === own ? bind() : context.under(withRights(context, rights), bind);
  } catch (error) {
    // The owner's SQL may name an object outside the connection's schema, and the error must not give that name away.
    if (!(error instanceof UnknownName) || !own?.schema || madeBy?.schema) throw error;
    // All of a macro's body has the place of its call, so an error elsewhere is about an argument.
    const call = context.error(error.code, '', at);
    if (call.line && error.line && (error.line !== call.line || error.column !== call.column)) throw error;
    throw new MorselError(error.code, `"${name}" names something that this connection cannot use`);
  }
}
