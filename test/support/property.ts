import fc from 'fast-check';

/** Checks a property with a fixed seed, so that a failure repeats. */
export function checkProperty(property, numRuns = 200) {
  return fc.assert(property, { seed: 20_48, numRuns });
}
