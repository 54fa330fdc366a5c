// Which files of a folder hold rows. Spark and its kin leave others beside them.

import { harmless } from '../../sql/source-error.js';
import { MorselError } from '../../types/errors.js';
import type { FileStore } from './file-store.js';
import { isGlob } from './glob.js';
import type { Pacer } from './pacer.js';

const JOB_FILE = /(^|[/\\])(_SUCCESS|_(common_)?metadata|_(committed|started)_\w+|_temporary[/\\].*)$/;
/** A Delta or an Iceberg table has a log, which says which of its files still count. */
const TABLE_LOG = /[/\\](_delta_log[/\\]|metadata[/\\].*\.metadata\.json$)/;

/** The files that a name, a glob or a folder stands for, in order. */
export async function dataFilesOf(store: FileStore, path: string, pacer: Pacer): Promise<string[]> {
  if (isGlob(path)) {
    const matches = await store.expand(path, pacer);
    const names = matches.filter((name) => !JOB_FILE.test(name));
    return names.length > 0 ? names : matches;
  }
  const all = await store.filesUnder(path, pacer);
  if (all.some((name) => TABLE_LOG.test(name.slice(path.length - 1))))
    throw new MorselError('UNSUPPORTED', harmless(`${path}: tables of Delta Lake and Iceberg are not supported`));
  const isHidden = (name: string): boolean => /[/\\]_[^=]*$/.test(name.slice(path.length - 1));
  const names = all.filter((name) => !isHidden(name));
  return names.length > 0 ? names : [path];
}
