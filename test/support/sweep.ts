/** `npm run test:sweeps` sets this. A test that tries many combinations then tries them all, and otherwise a share. */
export const isSweeping = process.env.SWEEP !== undefined;

/** Every other item, from the first or the second as `turn` is even or odd. A sweep takes all. */
export function alternate(items, turn) {
  return items.filter((_, index) => isSweeping || (index + turn) % 2 === 0);
}
