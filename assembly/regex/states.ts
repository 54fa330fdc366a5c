// The deterministic automaton, which is built as texts ask for it. A state is a list of threads. A transition also has
// a link for each thread of its target, which says where that came from, so captures can be read off the path afterwards.

import { clearBytes, copyBytes } from '../memory/bytes';
import { compareBytes } from '../vector/string-view';
import { Neighbour, neighbourOf, Regex, RegexInstruction, RegexOpcode, rankIn } from './program';

/** A state's address is that of its transitions, a multiple of 32. This header lies before them, and its threads after. */
@unmanaged
class State {
  nextInBucket: usize;
  before: Neighbour;
  threadCount: u32;
}

@unmanaged
export class Transition {
  /** A state, with the flags below in its low bits. */
  target: usize;
  /**
   * The first link is that of the match, and threads are numbered from 1. This is 0 where no match ends, and each thread
   * keeps its number and its slots.
   */
  links: usize;
}

@unmanaged
export class RegexLink {
  thread: u32;
  /** A bit for each slot that was saved on the way. */
  saves: u32;
}

// These flags are for transitions.
export const IS_UNBUILT: u32 = 1;
/** A match ends before the character. */
export const ENDS_MATCH: u32 = 2;
/** No thread is left. */
export const IS_DEAD_END: u32 = 4;
/** The state and all its slots stay as they are. */
export const IS_SELF_LOOP: u32 = 8;
/** No match is under way, so the search can skip to the next prefix. */
export const IS_IDLE: u32 = 16;
export const TRANSITION_FLAGS: u32 = 31;

/** The cache begins with a first state for each `Neighbour`. */
const START_BYTES: u32 = 16;

function headerOf(state: usize): State {
  return changetype<State>(state - offsetof<State>());
}

export function threadCountOf(state: usize): u32 {
  return headerOf(state).threadCount;
}

function threadsOf(regex: Regex, state: usize): usize {
  return state + regex.columnCount * offsetof<Transition>();
}

export function linkAt(links: usize, index: u32): RegexLink {
  return changetype<RegexLink>(links + (index << 3));
}

function setLink(links: usize, index: u32, thread: u32, saves: u32): void {
  linkAt(links, index).thread = thread;
  linkAt(links, index).saves = saves;
}

export function clearStates(regex: Regex): void {
  const bytes = START_BYTES + (regex.bucketCount << 2);
  clearBytes(regex.cache, bytes);
  regex.cacheNext = regex.cache + bytes;
  regex.clearCount++;
}

export function isFull(regex: Regex): bool {
  return regex.cacheNext > regex.cacheLimit;
}

/** Finds or adds the state whose threads are in `regex.threads`. */
function intern(regex: Regex, before: Neighbour, threadCount: u32): usize {
  const bytes = threadCount << 2;
  let hash = <u32>before;
  for (let offset: u32 = 0; offset < bytes; offset += 4)
    hash = (rotl(hash, 5) ^ load<u32>(regex.threads + offset)) * 0x9e3779b1;
  const bucket = regex.cache + START_BYTES + (((hash >> 12) & (regex.bucketCount - 1)) << 2);
  for (let known = load<usize>(bucket); known; known = headerOf(known).nextInBucket) {
    if (headerOf(known).before !== before) continue;
    if (!compareBytes(threadsOf(regex, known), threadCountOf(known) << 2, regex.threads, bytes)) return known;
  }
  const state = (regex.cacheNext + offsetof<State>() + TRANSITION_FLAGS) & ~TRANSITION_FLAGS;
  const header = headerOf(state);
  header.nextInBucket = load<usize>(bucket);
  header.before = before;
  header.threadCount = threadCount;
  store<usize>(bucket, state);
  const threads = threadsOf(regex, state);
  for (let at = state; at < threads; at += offsetof<Transition>()) changetype<Transition>(at).target = IS_UNBUILT;
  copyBytes(threads, regex.threads, bytes);
  regex.cacheNext = threads + bytes;
  return state;
}

/** Empties the cache of all but this state, and gives its new address. */
export function keepOnly(regex: Regex, state: usize): usize {
  const before = headerOf(state).before;
  const threadCount = threadCountOf(state);
  copyBytes(regex.threads, threadsOf(regex, state), threadCount << 2);
  clearStates(regex);
  return intern(regex, before, threadCount);
}

function addFirstState(regex: Regex, before: Neighbour): usize {
  if (isFull(regex)) clearStates(regex);
  store<u32>(regex.threads, 0);
  const state = intern(regex, before, 1);
  store<usize>(regex.cache + (before << 2), state);
  return state;
}

/** Gives the state that a search starts in. Making that may empty the cache of states. */
export function firstState(regex: Regex, before: Neighbour): usize {
  const state = load<usize>(regex.cache + (before << 2));
  return state ? state : addFirstState(regex, before);
}

/** Takes each thread in turn as far as the character `code`, and over it. A match cuts off all the threads after it. */
export function buildTransition(regex: Regex, state: usize, code: i32, transition: Transition): void {
  const after = neighbourOf(code);
  const surroundings = 1 << (4 * headerOf(state).before + after);
  const visit = ++regex.visit;
  const stack = regex.stack;
  const links = regex.cacheNext;
  let flags: u32 = 0;
  let count: u32 = 0;
  let keepsSlots = true;
  for (let thread: u32 = 1; thread <= threadCountOf(state) && !flags; thread++) {
    setLink(stack, 0, load<u32>(threadsOf(regex, state) + ((thread - 1) << 2)), 0);
    for (let depth: u32 = 1; depth && !flags; ) {
      const top = linkAt(stack, --depth);
      const saves = top.saves;
      const instruction = changetype<RegexInstruction>(regex.instructions + top.thread * offsetof<RegexInstruction>());
      if (instruction.visit === visit) continue;
      instruction.visit = visit;
      const opcode = instruction.opcode;
      const operand = instruction.operand;
      if (opcode === RegexOpcode.Match) {
        setLink(links, 0, thread, saves);
        flags = ENDS_MATCH;
      } else if (opcode === RegexOpcode.Take) {
        if (!(rankIn(operand, code) & 1)) continue;
        store<u32>(regex.threads + (count++ << 2), instruction.next);
        setLink(links, count, thread, saves);
        if (saves || count !== thread) keepsSlots = false;
      } else if (opcode !== RegexOpcode.Assert || operand & surroundings) {
        if (opcode === RegexOpcode.Split) setLink(stack, depth++, operand, saves);
        setLink(stack, depth++, instruction.next, opcode === RegexOpcode.Save ? saves | (1 << operand) : saves);
      }
    }
  }
  if (!regex.slotCount) keepsSlots = true;
  const needsLinks = !keepsSlots || (regex.slotCount > 0 && flags > 0);
  if (needsLinks) regex.cacheNext = changetype<usize>(linkAt(links, count + 1));
  transition.links = needsLinks ? links : 0;
  if (!count) {
    transition.target = flags | IS_DEAD_END;
    return;
  }
  const target = intern(regex, regex.looksBehind ? after : Neighbour.Other, count);
  if (regex.prefix.length && !load<u32>(regex.threads)) flags |= IS_IDLE;
  else if (target === state && keepsSlots) flags |= IS_SELF_LOOP;
  transition.target = target | flags;
}
