// A search leaves a trail of the transitions that have links. Following those back from a thread gives its captures.

import { Regex } from './program';
import { linkAt, threadCountOf } from './states';

@unmanaged
export class TrailStep {
  links: usize;
  position: usize;
}

export const TRAIL_STEPS: u32 = 512;

/** Writes the slots of a thread of the step before `end`. The thread 0 is the match that ended there. */
export function traceBack(regex: Regex, end: usize, lastThread: u32, slots: usize): void {
  const trail = regex.trail;
  let thread = lastThread;
  let unknown = (1 << regex.slotCount) - 1;
  // Slot 0 is the start of the match, before which nothing is saved.
  for (let at = end; at > trail && unknown & 1; ) {
    at -= offsetof<TrailStep>();
    const step = changetype<TrailStep>(at);
    const link = linkAt(step.links, thread);
    for (let saves = link.saves & unknown; saves; saves &= saves - 1)
      store<usize>(slots + (ctz(saves) << 2), step.position);
    unknown &= ~link.saves;
    thread = link.thread;
  }
  const earlier = unknown & 1 ? regex.settled + ((thread * regex.slotCount) << 2) : 0;
  for (; unknown; unknown &= unknown - 1) {
    const offset = ctz(unknown) << 2;
    store<usize>(slots + offset, earlier ? load<usize>(earlier + offset) : 0);
  }
}

/** Works out the slots of all the state's threads, after which the trail and the cache can be used afresh. */
export function settle(regex: Regex, state: usize, end: usize): void {
  const settled = regex.spare;
  for (let thread: u32 = 1; thread <= threadCountOf(state); thread++)
    traceBack(regex, end, thread, settled + ((thread * regex.slotCount) << 2));
  regex.spare = regex.settled;
  regex.settled = settled;
}
