/**
 * Compressed bytes on their way into a block. A decoder does a bounded step, moves `input` and `output` on, and trusts
 * nothing that it reads. The block must have `SPARE_OUTPUT_BYTES` after `outputEnd`.
 */
@unmanaged
export class Expansion {
  input: usize;
  inputEnd: usize;
  /** A match may reach back as far as this. */
  outputStart: usize;
  output: usize;
  outputEnd: usize;
}

export enum StepOutcome {
  Damaged,
  Unfinished,
  Finished,
}

/** How much a step writes, where the format has no blocks. */
export const EXPANSION_STEP_BYTES: u32 = 1 << 19;
