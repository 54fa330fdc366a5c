// What can be said of every match without running the automaton.

import type { Pattern } from './pattern.js';

/** The parts that every match has one after another. */
function partsOf(pattern: Pattern): Pattern[] {
  if (pattern.kind === 'sequence') return pattern.items.flatMap(partsOf);
  return pattern.kind === 'group' ? partsOf(pattern.item) : [pattern];
}

/** Whether a match can begin only at the start of the text. */
export function isAnchored(pattern: Pattern): boolean {
  const first = partsOf(pattern).at(0);
  if (first?.kind === 'choice') return first.items.every(isAnchored);
  return first?.kind === 'assertion' && first.assertion === 'textStart';
}

function characterOf(pattern: Pattern): string | undefined {
  if (pattern.kind !== 'set' || pattern.set.length !== 2) return undefined;
  const [start, end] = pattern.set;
  const isSurrogate = start >> 11 === 0x1b;
  return end === start + 1 && !isSurrogate ? String.fromCodePoint(start) : undefined;
}

/** Text that begins every match, and other text that every match holds, if that is worth a search. Either may be empty. */
export function literalsOf(pattern: Pattern): { prefix: string; required: string } {
  const runs = [''];
  // An anchored automaton gives up early by itself, until it comes to a loop.
  let isScanning = !isAnchored(pattern);
  for (const part of partsOf(pattern)) {
    const character = characterOf(part);
    if (character !== undefined && (isScanning || runs.length === 1)) runs[runs.length - 1] += character;
    else if (part.kind !== 'assertion') runs.push('');
    isScanning ||= part.kind === 'repetition' && part.most === Infinity;
  }
  const [prefix] = runs;
  const longest = runs.reduce((best, run) => (run.length > best.length ? run : best));
  return { prefix, required: longest === prefix ? '' : longest };
}
