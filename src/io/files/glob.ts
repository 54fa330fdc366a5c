import type { FileSystem } from '../../types/platform.js';

export function isGlob(path: string): boolean {
  return /[*?]|\[.+\]/.test(path);
}

/** One character of a name, or a star. A `[` without its `]` is itself. */
const TOKEN = /\[!?[^\]]+\]|./gsu;

function matchesCharacter(token: string, character: string): boolean {
  if (token[0] !== '[' || token.length === 1) return token === '?' || token === character;
  const isNegated = token[1] === '!';
  const ranges = [...token.slice(isNegated ? 2 : 1, -1).matchAll(/(.)(?:-(.))?/gsu)];
  return ranges.some(([, low, high = low]) => low <= character && character <= high) !== isNegated;
}

/** This uses no regular expression, which a pattern with many stars would keep busy for ever. */
function matchesItems(
  pattern: readonly string[],
  items: readonly string[],
  star: string,
  matches: (token: string, item: string) => boolean,
): boolean {
  let reached = [true, ...items.map(() => false)];
  for (const token of pattern) {
    const first = reached.indexOf(true);
    if (first < 0) return false;
    const before = reached;
    reached = before.map((_, end) =>
      token === star ? end >= first : end > 0 && before[end - 1] && matches(token, items[end - 1]),
    );
  }
  return reached[items.length];
}

/** As in a shell, a hidden name needs its dot spelled out. That leaves out the `._x.csv` and `.x.crc` beside real files. */
function matchesName(pattern: string, name: string): boolean {
  if (name[0] === '.' && pattern[0] !== '.') return false;
  // Most patterns are a star before an extension.
  if (pattern[0] === '*' && !isGlob(pattern.slice(1))) return name.endsWith(pattern.slice(1));
  return matchesItems(pattern.match(TOKEN) ?? [], [...name], '*', matchesCharacter);
}

function segmentsOf(pattern: string): string[] {
  return pattern.replace(/(^|[/\\])\*\*$/, '$&/*').split(/[/\\]/);
}

export function matchesGlob(pattern: string, path: string): boolean {
  return matchesItems(segmentsOf(pattern), path.split(/[/\\]/), '**', matchesName);
}

/** This many folders inside one folder are listed side by side. */
const FOLDERS_AT_ONCE = 16;

/** The files that match, each once and in no order. */
export async function expandGlob(files: FileSystem, pattern: string, pause: () => Promise<void>): Promise<string[]> {
  const segments = segmentsOf(pattern);
  const found: string[] = [];
  const visited = new Set<string>();
  async function walk(prefix: string, depth: number): Promise<void> {
    if (visited.has(`${depth} ${prefix}`)) return;
    visited.add(`${depth} ${prefix}`);
    const segment = segments[depth];
    const isLast = depth === segments.length - 1;
    if (!isLast && !isGlob(segment)) return walk(`${prefix}${segment}/`, depth + 1);
    await pause();
    if (segment === '**') await walk(prefix, depth + 1);
    const inner: (readonly [prefix: string, depth: number])[] = [];
    for (const { name, kind } of await files.list(prefix || '.')) {
      if (name !== segment && !matchesName(segment, name)) continue;
      if (isLast && kind !== 'folder') found.push(prefix + name);
      else if (segment === '**' && kind === 'folder') inner.push([`${prefix}${name}/`, depth]);
      else if (segment !== '**' && !isLast && kind !== 'file') inner.push([`${prefix}${name}/`, depth + 1]);
    }
    for (let first = 0; first < inner.length; first += FOLDERS_AT_ONCE)
      await Promise.all(inner.slice(first, first + FOLDERS_AT_ONCE).map((folder) => walk(...folder)));
  }
  await walk('', 0);
  return found;
}
