/** Throws if the data is damaged, or holds more than `size` bytes. */
export type Decompress = (data: Uint8Array, size: number) => Uint8Array;

/** The host's own decoders. Workers have no `Platform`, so each thread's entry point fills this in. */
export const hostCodecs: { loadBrotli?: () => Promise<Decompress> } = {};
