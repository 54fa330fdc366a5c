import type { Assertion, Pattern } from './pattern.js';

/** What holds for every match, and spares the automaton most of its work. The kernels' `Regex` describes the fields. */
export interface MatchFacts {
  readonly isAnchored: boolean;
  readonly tailBytes: number;
  readonly prefix: string;
  readonly required: string;
}

const MAX_TEXT_BYTES = 2 ** 32 - 1;

/** The parts that every match has one after another. */
function partsOf(pattern: Pattern, parts: Pattern[] = []): Pattern[] {
  if (pattern.kind === 'sequence') for (const item of pattern.items) partsOf(item, parts);
  else if (pattern.kind === 'group') partsOf(pattern.item, parts);
  else parts.push(pattern);
  return parts;
}

function isHeldAt(edge: Assertion, parts: readonly Pattern[]): boolean {
  const outermost = parts.at(edge === 'textStart' ? 0 : -1);
  if (outermost?.kind === 'choice') return outermost.items.every((item) => isHeldAt(edge, partsOf(item)));
  return outermost?.kind === 'assertion' && outermost.assertion === edge;
}

function mostBytesOf(pattern: Pattern): number {
  switch (pattern.kind) {
    case 'set':
      return pattern.set.every((bound) => bound <= 0x80) ? 1 : 4;
    case 'assertion':
      return 0;
    case 'sequence':
      return pattern.items.reduce((sum, item) => sum + mostBytesOf(item), 0);
    case 'choice':
      return pattern.items.reduce((most, item) => Math.max(most, mostBytesOf(item)), 0);
    case 'group':
      return mostBytesOf(pattern.item);
    case 'repetition':
      return Math.min(pattern.most, MAX_TEXT_BYTES) * Math.min(mostBytesOf(pattern.item), MAX_TEXT_BYTES);
  }
}

function characterOf(pattern: Pattern): string | undefined {
  if (pattern.kind !== 'set' || pattern.set.length !== 2) return undefined;
  const [start, end] = pattern.set;
  const isSurrogate = start >> 11 === 0x1b;
  return end === start + 1 && !isSurrogate ? String.fromCodePoint(start) : undefined;
}

export function factsOf(pattern: Pattern): MatchFacts {
  const parts = partsOf(pattern);
  const isAnchored = isHeldAt('textStart', parts);
  const runs = [''];
  // An anchored automaton gives up early by itself, so only the literals after a loop are worth a search.
  let isScanning = !isAnchored;
  for (const part of parts) {
    const character = characterOf(part);
    if (character !== undefined && (isScanning || runs.length === 1)) runs[runs.length - 1] += character;
    else if (part.kind !== 'assertion') runs.push('');
    isScanning ||= part.kind === 'repetition' && part.most === Infinity;
  }
  const [prefix] = runs;
  const longest = runs.reduce((best, run) => (run.length > best.length ? run : best));
  const tailBytes = Math.min(isHeldAt('textEnd', parts) ? mostBytesOf(pattern) : Infinity, MAX_TEXT_BYTES);
  return { isAnchored, tailBytes, prefix, required: longest === prefix ? '' : longest };
}
