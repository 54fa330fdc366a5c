export const WEB_URL: RegExp = /^https?:\/\//i;

/** Gives nothing for a text that is no URL. Older browsers lack `URL.parse`. */
export function parseUrl(text: string, base?: URL): URL | undefined {
  try {
    return new URL(text, base);
  } catch {
    return undefined;
  }
}
