import { copyLanes, copyMatch, repeatPattern } from './copy';
import { EXPANSION_STEP_BYTES, Expansion, StepOutcome } from './expansion';

// The lowest two bits of an element's first byte.
const LITERAL: u32 = 0;
const NEAR_COPY: u32 = 1;
const FAR_COPY: u32 = 3;
/** A literal that says it is longer than this has its real length in the next one to four bytes. */
const MAX_SHORT_LITERAL: u32 = 60;
/** No copy but a far one reaches back this far. */
const WINDOW_BYTES: u32 = 1 << 16;
/** Each step decodes at least this much by pairs, which shows whether that suits its elements. */
const SAMPLE_BYTES: u32 = 1 << 12;
/** A loop does not suit data that has an element which it handles badly more often than once in this many bytes. */
const BYTES_PER_MISFIT: u32 = 128;
/** The most that `expandMixed` copies for an element. */
const MAX_MIXED_BYTES: u32 = 32;

/** What an element's first byte says. Its distance is `distanceBase` and the next two bytes under `distanceMask`. */
@unmanaged
class Tag {
  distanceMask: u32;
  distanceBase: u32;
  /** For an element that `expandMixed` cannot take, this is greater than any distance. */
  length: u32;
  unused: u32;
}

/** There is room for a `Tag` for each byte. */
export const SNAPPY_ROOM_BYTES: u32 = 4096;

/** Decodes one element of any kind, with every check. */
function expandElement(state: Expansion): bool {
  const tag = <u32>load<u8>(state.input);
  const kind = tag & 3;
  const next = load<u32>(state.input, 1);
  const output = state.output;
  let length = <u64>(tag >> 2) + 1;
  let input = state.input + 1;
  if (kind === LITERAL) {
    if (length > MAX_SHORT_LITERAL) {
      const lengthBytes = <u32>length - MAX_SHORT_LITERAL;
      length = <u64>(next & (u32.MAX_VALUE >> (32 - (lengthBytes << 3)))) + 1;
      input += lengthBytes;
    }
    if (<u64>input + length > <u64>state.inputEnd || length > <u64>(state.outputEnd - output)) return false;
    copyLanes(output, input, <u32>length);
    input += <u32>length;
  } else {
    const distance = kind === NEAR_COPY ? ((tag >> 5) << 8) | (next & 0xff) : kind === FAR_COPY ? next : next & 0xffff;
    if (kind === NEAR_COPY) length = ((tag >> 2) & 7) + 4;
    input += kind === FAR_COPY ? 4 : kind;
    if (distance - 1 >= output - state.outputStart || length > <u64>(state.outputEnd - output)) return false;
    copyMatch(output, distance, <u32>length);
  }
  state.input = input;
  state.output = output + <u32>length;
  return true;
}

/** Copies up to 64 bytes. The source must lie in another block, a lane before the target, or wholly before it. */
function copyShort(target: usize, source: usize, length: u32): void {
  v128.store(target, v128.load(source));
  if (length <= 16) return;
  v128.store(target, v128.load(source, 16), 16);
  v128.store(target, v128.load(source, 32), 32);
  v128.store(target, v128.load(source, 48), 48);
}

/**
 * Decodes up to the first rare element, and returns how many copies followed no literal. In numbers a copy nearly always
 * follows one, so each turn takes both. The last may run past the end of the input or of the output, which the caller
 * notices.
 */
function expandPairs(state: Expansion, pause: usize): u32 {
  const inputEnd = state.inputEnd;
  const outputStart = state.outputStart;
  let input = state.input;
  let output = state.output;
  let loneCopies: u32 = 0;
  while (input < inputEnd && output < pause) {
    let tag = <u32>load<u8>(input);
    if ((tag & 3) === LITERAL) {
      const literalLength = (tag >> 2) + 1;
      if (literalLength > MAX_SHORT_LITERAL) break;
      inline.always(copyShort(output, input + 1, literalLength));
      input += literalLength + 1;
      output += literalLength;
      tag = load<u8>(input);
      if (input >= inputEnd || output >= pause || (tag & 3) === LITERAL) continue;
    } else loneCopies++;
    const kind = tag & 3;
    const next = <u32>load<u16>(input, 1);
    const length = select<u32>(((tag >> 2) & 7) + 4, (tag >> 2) + 1, kind === NEAR_COPY);
    const distance = select<u32>(((tag >> 5) << 8) | (next & 0xff), next, kind === NEAR_COPY);
    if (kind === FAR_COPY || distance - 1 >= output - outputStart) break;
    if (distance < select<u32>(length, 16, length < 16)) inline.always(repeatPattern(output, distance, length));
    else inline.always(copyShort(output, output - distance, length));
    input += kind + 1;
    output += length;
  }
  state.input = input;
  state.output = output;
  return loneCopies;
}

function describeTags(room: usize): void {
  for (let byte: u32 = 0; byte < 256; byte++) {
    const tag = changetype<Tag>(room + (byte << 4));
    const kind = byte & 3;
    const length = kind === NEAR_COPY ? ((byte >> 2) & 7) + 4 : (byte >> 2) + 1;
    tag.distanceMask = kind === LITERAL ? 0 : kind === NEAR_COPY ? 0xff : 0xffff;
    // A literal overlaps nothing, so it gets a distance that none of its lengths exceeds.
    tag.distanceBase = kind === LITERAL ? MAX_MIXED_BYTES : kind === NEAR_COPY ? (byte >> 5) << 8 : 0;
    tag.length = kind === FAR_COPY || length > MAX_MIXED_BYTES ? WINDOW_BYTES : length;
  }
}

/**
 * Decodes up to the first rare element, with no branch on an element's kind, since in text the kinds come at random.
 * A whole window must have been written, so that no distance needs a check. It can overrun as `expandPairs` can.
 */
function expandMixed(state: Expansion, pause: usize, room: usize): void {
  let input = state.input;
  let output = state.output;
  // An element takes at most three bytes for each that it gives, so one bound serves for the input too.
  const end = output + min<u32>(pause - output, (state.inputEnd - input) / 3);
  while (output < end) {
    const byte = <u32>load<u8>(input);
    const tag = changetype<Tag>(room + (byte << 4));
    const length = tag.length;
    const distance = (<u32>load<u16>(input, 1) & tag.distanceMask) | tag.distanceBase;
    if (distance < length) break;
    const kind = byte & 3;
    const source = select<usize>(output - distance, input + 1, kind);
    const second = v128.load(source, 16);
    v128.store(output, v128.load(source));
    v128.store(output, second, 16);
    input = select<usize>(input + 1 + kind, input + 2 + (byte >> 2), kind);
    output += length;
  }
  state.input = input;
  state.output = output;
}

function hasMore(state: Expansion, pause: usize): bool {
  return state.input < state.inputEnd && state.output < pause;
}

/** The input starts after the length that leads Snappy's data. */
export function expandSnappy(state: Expansion, room: usize): StepOutcome {
  const start = state.output;
  const pause = start + min<u32>(state.outputEnd - start, EXPANSION_STEP_BYTES);
  const sampleBytes = min<u32>(pause - start, start === state.outputStart ? WINDOW_BYTES : SAMPLE_BYTES);
  let loneCopies: u32 = 0;
  while (hasMore(state, start + sampleBytes)) {
    loneCopies += expandPairs(state, start + sampleBytes);
    if (hasMore(state, start + sampleBytes) && !expandElement(state)) return StepOutcome.Damaged;
  }
  const isMixed = hasMore(state, pause) && loneCopies * BYTES_PER_MISFIT > sampleBytes;
  if (isMixed) describeTags(room);
  for (let stops: u32 = 0; hasMore(state, pause); stops++) {
    if (isMixed && stops * BYTES_PER_MISFIT <= state.output - start) expandMixed(state, pause, room);
    else expandPairs(state, pause);
    if (hasMore(state, pause) && !expandElement(state)) return StepOutcome.Damaged;
  }
  if (state.input > state.inputEnd || state.output > state.outputEnd) return StepOutcome.Damaged;
  if (state.input === state.inputEnd) return StepOutcome.Finished;
  return state.output < state.outputEnd ? StepOutcome.Unfinished : StepOutcome.Damaged;
}
