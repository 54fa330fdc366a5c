import { CODECS, expandBytes } from '../../../src/io/compression/codecs.js';
import { Expander, withCopy } from '../../../src/io/compression/expander.js';
import { testHeap } from '../../support/heap.js';

export const heap = testHeap();

/** Takes a codec or its name. */
export const expand = (codec, bytes, size) => expandBytes(CODECS[codec] ?? codec, bytes, size, heap);

export const crc32 = (bytes) => withCopy(heap, bytes, (copy, { owner }) => new Expander(heap, owner).crc32(copy));
