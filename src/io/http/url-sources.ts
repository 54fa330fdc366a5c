// This loads when a statement first names a URL.

import { harmless } from '../../sql/source-error.js';
import { MorselError } from '../../types/errors.js';
import type { StoredFile } from '../../types/platform.js';
import { parseUrl } from '../../types/url.js';
import type { FileStore } from '../files/file-store.js';
import type { StreamedFile } from '../files/source.js';
import { isUnder } from './allowed-urls.js';
import { withoutSecrets } from './remote.js';
import { openUrl, type UrlOptions } from './url-file.js';
import { type Allowance, streamUrl } from './url-stream.js';

/** How one statement reaches its URLs. */
export interface UrlAccess extends Omit<UrlOptions, 'name' | 'allows'> {
  readonly allowance: Allowance;
}

export interface UrlSource {
  /** The name that tells its format, and that messages show. */
  readonly path: string;
  open(isStreamed: boolean): Promise<StoredFile | StreamedFile>;
}

/** Throws unless SQL may read the name, which is a URL or is registered for one. Nothing is sent before `open`. */
export function urlSource(store: FileStore, name: string, access: UrlAccess): UrlSource {
  const sourceOf = (url: URL, path: string, allows?: (url: URL) => boolean): UrlSource => {
    const options = { ...access, name: path, allows };
    return {
      path,
      open: (isStreamed) => (isStreamed ? streamUrl(url, options, access.allowance) : openUrl(url, options)),
    };
  };
  const registered = store.registeredUrl(name);
  if (registered) return sourceOf(registered, name);
  const url = parseUrl(name);
  if (!url) throw new MorselError('IO', harmless(`Cannot read "${name}": it is not a valid URL`));
  const path = withoutSecrets(url);
  const { urls } = store;
  if (urls === true) return sourceOf(url, path);
  const allows = (wanted: URL): boolean => urls !== false && urls.some((prefix) => isUnder(wanted, prefix));
  if (allows(url)) return sourceOf(url, path, allows);
  const problem = urls
    ? 'the option urls does not allow it'
    : 'URLs in SQL are off. Allow them with the option urls of open, or give this one to db.register';
  throw new MorselError('DENIED', harmless(`Cannot read "${path}": ${problem}`));
}
