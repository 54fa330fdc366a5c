export const GZIP_EXTENSION: RegExp = /\.gz$/i;

/** The one before any `.gz`, in lower case. */
export function extensionOf(path: string): string {
  return /\.(\w+)$/.exec(path.replace(GZIP_EXTENSION, ''))?.[1].toLowerCase() ?? '';
}
