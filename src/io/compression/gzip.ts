import { INFLATE_ROOM_BYTES } from '../../bindings/generated.js';
import type { Codec } from './codec.js';
import { damagedData, type Expander, type Span, spanAfter, wrongChecksum } from './expander.js';

/** In deflate, two bits can stand for 258 bytes. */
const MAX_RATIO = 1032;
/** The two bytes that mark gzip, and the one for deflate. */
const MAGIC = 0x088b1f;
const HeaderFlag = { Checksum: 2, Extra: 4, Name: 8, Comment: 16 } as const;

/** What follows a member's header, as RFC 1952 lays that out. */
function afterHeader(member: Span, expander: Expander): Span {
  if (expander.numberAt(member, 0, 3) !== MAGIC) throw damagedData();
  const flags = expander.numberAt(member, 3, 1);
  let at = 10;
  if (flags & HeaderFlag.Extra) at += 2 + expander.numberAt(member, at, 2);
  for (const text of [HeaderFlag.Name, HeaderFlag.Comment])
    for (let isOpen = (flags & text) !== 0; isOpen; ) isOpen = expander.numberAt(member, at++, 1) !== 0;
  return spanAfter(member, flags & HeaderFlag.Checksum ? at + 2 : at);
}

export const GZIP: Codec = {
  mostBytes: ({ length }) => length * MAX_RATIO,
  *expand(input, expander) {
    const room = expander.scratch.allocateZeroed(INFLATE_ROOM_BYTES);
    for (let rest = input; rest.length > 0; ) {
      const start = expander.startFrame();
      yield* expander.run(afterHeader(rest, expander), (state) => expander.heap.kernels.inflateBlock(state, room));
      const trailer = spanAfter(rest, expander.input - rest.start);
      const content = { start, length: expander.output - start };
      if (expander.numberAt(trailer, 4, 4) !== content.length) throw damagedData();
      if (expander.numberAt(trailer, 0, 4) !== expander.crc32(content) >>> 0) throw wrongChecksum();
      rest = spanAfter(trailer, 8);
    }
  },
};
