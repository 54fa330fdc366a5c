import { characterBytes, codePointAt } from '../scalar/code-points';
import { findPiece, holdsAt } from '../scalar/like-pieces';
import { isContinuation } from '../scalar/strings';
import { bytesOf } from '../vector/string-view';
import { END_COLUMN, END_OF_TEXT, Neighbour, neighbourOf, Regex, rankIn } from './program';
import {
  buildTransition,
  ENDS_MATCH,
  firstState,
  IS_DEAD_END,
  IS_IDLE,
  IS_SELF_LOOP,
  IS_UNBUILT,
  isFull,
  keepOnly,
  TRANSITION_FLAGS,
  Transition,
} from './states';
import { settle, TRAIL_STEPS, TrailStep, traceBack } from './trail';

function transitionAt(state: usize, byteColumns: usize, at: usize): Transition {
  return changetype<Transition>(state + load<u32>(byteColumns + ((<usize>load<u8>(at)) << 2)));
}

function columnOf(regex: Regex, code: i32): u32 {
  if (code === END_OF_TEXT) return END_COLUMN;
  return load<u32>(
    code < 0x80 ? regex.byteColumns + (code << 2) : regex.intervalColumns + (rankIn(regex.bounds, code) << 2),
  );
}

/** Gives the end of the trail, which grows only by a transition with links. */
function addStep(step: usize, transition: Transition, position: usize): usize {
  const links = transition.links;
  changetype<TrailStep>(step).links = links;
  changetype<TrailStep>(step).position = position;
  return step + <usize>(links !== 0) * offsetof<TrailStep>();
}

function neighbourBefore(regex: Regex, text: usize, at: usize): Neighbour {
  if (at === text) return Neighbour.Edge;
  return regex.looksBehind ? neighbourOf(load<u8>(at - 1)) : Neighbour.Other;
}

/** Runs the automaton over the text, and reads each character once. */
function runAutomaton(regex: Regex, text: usize, from: usize, end: usize): bool {
  const prefix = regex.prefix;
  const byteColumns = regex.byteColumns;
  const trailEnd = regex.trail + TRAIL_STEPS * offsetof<TrailStep>();
  let at = from;
  let state: usize = 0;
  let step: usize = 0;
  // This is the step after the latest match, unless that has been traced already.
  let matchStep: usize = 0;
  let isFound = false;
  while (true) {
    if (!state) {
      if (prefix.length && !regex.isAnchored) {
        at = findPiece(at, end, bytesOf(prefix), prefix.length);
        if (!at) return false;
        at -= prefix.length;
      }
      state = inline.always(firstState(regex, inline.always(neighbourBefore(regex, text, at))));
      step = regex.trail;
    }

    // Most steps are over one byte, by a transition without flags.
    for (const stop = at + min(end - at, (trailEnd - step) / offsetof<TrailStep>()); at < stop; at++) {
      const plain = inline.always(transitionAt(state, byteColumns, at));
      const next = plain.target;
      if (next & TRANSITION_FLAGS) break;
      step = inline.always(addStep(step, plain, at));
      state = next;
    }

    let code = at < end ? <i32>load<u8>(at) : END_OF_TEXT;
    let after = at + 1;
    if (code >= 0x80) {
      code = codePointAt(at);
      after = at + characterBytes(at);
    }
    const column = inline.always(columnOf(regex, code));
    let transition = changetype<Transition>(state + column);
    const needsRoom = transition.target === IS_UNBUILT && isFull(regex);
    if (needsRoom || step === trailEnd) {
      if (matchStep) traceBack(regex, matchStep, 0, regex.slots);
      if (regex.slotCount) settle(regex, state, step);
      matchStep = 0;
      step = regex.trail;
      if (needsRoom) state = keepOnly(regex, state);
      transition = changetype<Transition>(state + column);
    }
    if (transition.target === IS_UNBUILT) buildTransition(regex, state, code, transition);
    const target = transition.target;
    if (target & ENDS_MATCH && !regex.slotCount) return true;
    if (target & IS_SELF_LOOP) {
      // While the state stays the same, no step waits for the one before, and only the last belongs on the trail.
      const second = after;
      while (after < end && inline.always(transitionAt(state, byteColumns, after)).target === target) after++;
      if (after > second) {
        at = after - 1;
        transition = inline.always(transitionAt(state, byteColumns, at));
      }
    }
    step = inline.always(addStep(step, transition, at));
    if (target & ENDS_MATCH) {
      matchStep = step;
      isFound = true;
    }
    if (target & IS_DEAD_END) break;
    state = target & IS_IDLE ? 0 : target & ~TRANSITION_FLAGS;
    at = after;
  }
  if (matchStep) traceBack(regex, matchStep, 0, regex.slots);
  return isFound;
}

/** Whether a match begins at `earliest` or later. If so, `regex.slots` has the first. */
export function search(regex: Regex, text: usize, earliest: usize, end: usize): bool {
  let from = earliest;
  if (end - from > regex.tailBytes) {
    from = end - regex.tailBytes;
    while (from < end && isContinuation(load<u8>(from))) from++;
  }
  const prefix = regex.prefix;
  const required = regex.required;
  if (end - from < prefix.length) return false;
  if (regex.isAnchored && !holdsAt(from, bytesOf(prefix), prefix.length)) return false;
  if (required.length && !findPiece(from, end, bytesOf(required), required.length)) return false;
  return runAutomaton(regex, text, from, end);
}
