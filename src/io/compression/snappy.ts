import { SNAPPY_ROOM_BYTES } from '../../bindings/generated.js';
import type { Codec } from './codec.js';
import { damagedData, type Expander, type Span, spanAfter } from './expander.js';

/** Three bytes can stand for 64. */
const MAX_RATIO = 22;

/** The data starts with the content's length, in seven bits a byte. */
function headerOf(input: Span, expander: Expander): { size: number; elements: Span } {
  for (let at = 0, size = 0; at < 5; at++) {
    const byte = expander.numberAt(input, at, 1);
    size += (byte & 127) * 128 ** at;
    if (byte < 128) return { size, elements: spanAfter(input, at + 1) };
  }
  throw damagedData();
}

export const SNAPPY: Codec = {
  mostBytes: (input, expander) => Math.min(headerOf(input, expander).size, input.length * MAX_RATIO),
  expand(input, expander) {
    const room = expander.scratch.allocate(SNAPPY_ROOM_BYTES);
    return expander.run(headerOf(input, expander).elements, (state) => expander.heap.kernels.expandSnappy(state, room));
  },
};
