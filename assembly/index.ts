export * from './aggregate/index';
export * from './arrow/index';
export { hashValues } from './hash/hash-values';
export { allocate, free, initializeHeap, peakBytes, reparent, usedBytes } from './memory/allocator';
export { parseValues } from './text/parse-values';
export { andBits, copyBits, countBits, gatherBits } from './vector/bitmap';
export { fillSequence, fillValues, gatherValues } from './vector/copy';
export { Physical } from './vector/physical';
export { makeString, moveStrings, outOfLineBytes } from './vector/string-view';
