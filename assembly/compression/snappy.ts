import { copyLanes, copyMatch, repeatPattern } from './copy';
import { EXPANSION_STEP_BYTES, Expansion, StepOutcome } from './expansion';

// The lowest two bits of an element's first byte.
const LITERAL: u32 = 0;
const NEAR_COPY: u32 = 1;
const FAR_COPY: u32 = 3;
/** A literal that says it is longer than this has its real length in the next one to four bytes. */
const MAX_SHORT_LITERAL: u32 = 60;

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
 * Decodes up to the first rare element. A copy nearly always follows a literal, so each turn takes both. The last may
 * run past the end of the input or of the output, which the caller notices.
 */
function expandCommonElements(state: Expansion, pause: usize): void {
  const inputEnd = state.inputEnd;
  const outputStart = state.outputStart;
  let input = state.input;
  let output = state.output;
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
    }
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
}

/** The input starts after the length that leads Snappy's data. */
export function expandSnappy(state: Expansion): StepOutcome {
  const pause = state.output + min<u32>(state.outputEnd - state.output, EXPANSION_STEP_BYTES);
  while (state.input < state.inputEnd && state.output < pause) {
    expandCommonElements(state, pause);
    if (state.input < state.inputEnd && state.output < pause && !expandElement(state)) return StepOutcome.Damaged;
  }
  if (state.input > state.inputEnd || state.output > state.outputEnd) return StepOutcome.Damaged;
  if (state.input === state.inputEnd) return StepOutcome.Finished;
  return state.output < state.outputEnd ? StepOutcome.Unfinished : StepOutcome.Damaged;
}
