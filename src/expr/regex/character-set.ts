// Unicode's tables are too large to ship, so they are read off the host's own regular expressions.

import { CASED_END } from '../../bindings/generated.js';

/** Ascending code points, at which membership begins and ends in turn. An end is not itself a member. */
export type CharacterSet = readonly number[];

const CODE_POINT_COUNT = 0x110000;

export const ANY_CHARACTER: CharacterSet = [0, CODE_POINT_COUNT];

export function union(sets: readonly CharacterSet[]): CharacterSet {
  const ranges: [start: number, end: number][] = [];
  for (const set of sets) for (let index = 0; index < set.length; index += 2) ranges.push([set[index], set[index + 1]]);
  const bounds: number[] = [];
  for (const [start, end] of ranges.sort((a, b) => a[0] - b[0])) {
    const last = bounds.length - 1;
    if (start <= bounds[last]) bounds[last] = Math.max(bounds[last], end);
    else bounds.push(start, end);
  }
  return bounds;
}

export function complement(set: CharacterSet): CharacterSet {
  const bounds = set[0] === 0 ? set.slice(1) : [0, ...set];
  return bounds.at(-1) === CODE_POINT_COUNT ? bounds.slice(0, -1) : [...bounds, CODE_POINT_COUNT];
}

export function codeOf(character: string): number {
  return character.codePointAt(0) ?? 0;
}

/** The text has the first and the last character of each range, in order. */
export function rangesOf(text: string): CharacterSet {
  return Array.from(text, (character, index) => codeOf(character) + (index % 2));
}

/** The runs of the characters before `end` that a class of the host's syntax holds. */
function runsOf(hostClass: string, end: number): string[] {
  const run = new RegExp(`${hostClass}+`, 'gu');
  const runs: string[] = [];
  // The surrogates are exactly one block of this size.
  const block = new Array<number>(0x800);
  for (let first = 0; first < end; first += block.length) {
    for (let index = 0; index < block.length; index++) block[index] = first + index;
    if (first !== 0xd800) runs.push(...(String.fromCodePoint(...block).match(run) ?? []));
  }
  return runs;
}

const unicodeClasses: Map<string, CharacterSet> = new Map([['Any', ANY_CHARACTER]]);

/** A general category or a script, if there is one of this name. */
export function unicodeClass(name: string): CharacterSet | undefined {
  if (unicodeClasses.has(name) || !/^\w+$/.test(name) || name === 'Cn') return unicodeClasses.get(name);
  const property = /^[CLMNPSZ][a-z]?$/.test(name) ? name : `Script=${name}`;
  try {
    // RE2 leaves unassigned code points out of the category C.
    const runs = runsOf(name === 'C' ? '[^\\P{C}\\p{Cn}]' : `\\p{${property}}`, CODE_POINT_COUNT);
    unicodeClasses.set(name, union(runs.map((run) => [codeOf(run), codeOf(run) + [...run].length])));
  } catch {
    // The host knows no such name.
  }
  return unicodeClasses.get(name);
}

let casedCharacters: string | undefined;
/** Patterns that differ from row to row mostly have the same letters. */
const casedSets: Map<string, CharacterSet> = new Map();
const MAX_CASED_SETS = 1024;

/** Adds the characters that differ from a member only in case. */
export function withAllCases(set: CharacterSet): CharacterSet {
  const key = set.join();
  const known = casedSets.get(key);
  if (known) return known;
  casedCharacters ??= runsOf('[\\p{CWCM}\\p{CWCF}]', CASED_END).join('');
  const ranges = set.map((bound, index) => `${index % 2 ? '-' : ''}\\u{${(bound - (index % 2)).toString(16)}}`);
  const others = casedCharacters.match(new RegExp(`[${ranges.join('')}]`, 'giu')) ?? [];
  const cased = union([set, ...others.map((other) => [codeOf(other), codeOf(other) + 1])]);
  if (casedSets.size < MAX_CASED_SETS) casedSets.set(key, cased);
  return cased;
}
