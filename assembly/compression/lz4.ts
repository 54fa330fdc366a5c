import { copyLanes, copyMatch } from './copy';
import { EXPANSION_STEP_BYTES, Expansion, StepOutcome } from './expansion';

const MIN_MATCH: u32 = 4;
/** A length of this much goes on in the bytes that follow, up to the first that is not 255. */
const LONG: u32 = 15;

/** The input is one block. Each sequence is some literals and then a match, but the last has no match. */
export function expandLz4(state: Expansion): StepOutcome {
  const inputEnd = state.inputEnd;
  const outputStart = state.outputStart;
  const outputEnd = state.outputEnd;
  let input = state.input;
  let output = state.output;
  const pause = <u64>output + EXPANSION_STEP_BYTES;
  while (input < inputEnd && <u64>output < pause) {
    const token = <u32>load<u8>(input++);
    let literals = <u64>(token >> 4);
    if (literals === LONG) {
      do literals += load<u8>(input++);
      while (load<u8>(input - 1) === 255 && input < inputEnd);
    }
    if (<u64>input + literals > <u64>inputEnd || literals > <u64>(outputEnd - output)) return StepOutcome.Damaged;
    inline.always(copyLanes(output, input, <u32>literals));
    input += <u32>literals;
    output += <u32>literals;
    if (input === inputEnd) break;

    const distance = <u32>load<u16>(input);
    input += 2;
    let length = <u64>(token & LONG) + MIN_MATCH;
    if (length === LONG + MIN_MATCH) {
      do length += load<u8>(input++);
      while (load<u8>(input - 1) === 255 && input < inputEnd);
    }
    if (distance - 1 >= output - outputStart || length > <u64>(outputEnd - output)) return StepOutcome.Damaged;
    inline.always(copyMatch(output, distance, <u32>length));
    output += <u32>length;
  }
  state.input = input;
  state.output = output;
  if (input > inputEnd) return StepOutcome.Damaged;
  return input < inputEnd ? StepOutcome.Unfinished : StepOutcome.Finished;
}
