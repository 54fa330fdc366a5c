import type { FileSet } from '../io/files/file-set.js';
import type { FileReference } from '../sql/ast.js';
import { MorselError } from '../types/errors.js';
import { fileKey } from './opened-files.js';
import type { PlanContext } from './plan-context.js';

export function fileSetOf(context: PlanContext, reference: FileReference): FileSet | undefined {
  const { unsealedView, viewsToSeal = [] } = context.request;
  // Rows that were fetched so far may have come by way of the unsealed view.
  if (unsealedView && context.catalog.permissions.rights?.files === false)
    return context.lack({
      kind: 'amendment',
      amendment: { viewsToSeal: [...viewsToSeal, unsealedView], fetched: undefined },
    });
  context.admitFiles();
  const opened = context.request.files?.sets.get(fileKey(reference));
  if (!opened) return context.lack({ kind: 'files', files: [reference], isOwn: false });
  if (opened instanceof MorselError) throw opened;
  return opened;
}
