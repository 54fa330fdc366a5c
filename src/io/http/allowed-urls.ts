const UNRESERVED = /[\w.~-]/;

function decodeBytes(text: string, decodes: (character: string) => boolean): string {
  return text.replace(/%([\da-f]{2})/gi, (code, digits: string) => {
    const character = String.fromCharCode(Number.parseInt(digits, 16));
    return decodes(character) ? character : code.toUpperCase();
  });
}

/** `URL` has seen to the host's case, the default port and the segments of dots. This adds the escapes of RFC 3986. */
function normalPath({ pathname }: URL): string {
  return decodeBytes(pathname, (character) => UNRESERVED.test(character));
}

/** Some servers decode a path, even twice, before they resolve its dots. Some take `\` for `/`, or drop what follows `;`. */
function mayClimb(path: string): boolean {
  const decode = (text: string): string => decodeBytes(text, () => true);
  return /(^|[/\\])\.\.([/\\;?#\s\0]|$)/.test(decode(decode(path)));
}

/** Whether the URL is the prefix, or lies in the folder that it names. So `/data` allows `/data/a`, but not `/database`. */
export function isUnder(url: URL, prefix: URL): boolean {
  if (url.protocol !== prefix.protocol || url.host !== prefix.host) return false;
  const [path, start] = [normalPath(url), normalPath(prefix)];
  const folder = start.replace(/\/?$/, '/');
  return path === start || (path.startsWith(folder) && (folder === '/' || !mayClimb(path.slice(folder.length))));
}
