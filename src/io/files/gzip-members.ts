import { Gunzip } from 'fflate';

/** The search inflates what it is given, which can be a thousand times as much. */
const STEP_BYTES = 2 ** 14;

/** Cuts a gzip file where each of its members starts. Each must be read to its end before the next is asked for. */
export async function* membersOf(pieces: AsyncIterable<Uint8Array>): AsyncGenerator<AsyncIterable<Uint8Array>> {
  const parts = partsOf(pieces);
  let hasMore = true;
  async function* member(): AsyncGenerator<Uint8Array> {
    let part = await parts.next();
    for (; part.value; part = await parts.next()) yield part.value;
    hasMore = !part.done;
  }
  try {
    while (hasMore) yield member();
  } finally {
    await parts.return(undefined);
  }
}

/** The same bytes, with `undefined` between two members. */
async function* partsOf(pieces: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array | undefined, undefined> {
  const starts: number[] = [];
  const search = new Gunzip(() => {});
  search.onmember = (offset) => void starts.push(offset);
  // A start is found only once its header is whole, so the latest steps are held back.
  const held: Uint8Array[] = [];
  let [offset, searched] = [0, 0];
  function* release(end: number): Generator<Uint8Array | undefined> {
    while (held.length > 0 && offset + held[0].length <= end) {
      const step = held.shift() as Uint8Array;
      const length = Math.min(step.length, (starts[0] ?? Infinity) - offset);
      if (length > 0) yield step.subarray(0, length);
      offset += length;
      if (length === step.length) continue;
      held.unshift(step.subarray(length));
      starts.shift();
      yield undefined;
    }
  }
  for await (const piece of pieces) {
    for (let at = 0; at < piece.length; at += STEP_BYTES) {
      const step = new Uint8Array(piece.subarray(at, at + STEP_BYTES));
      held.push(step);
      search.push(step);
      searched += step.length;
      yield* release(searched - STEP_BYTES);
    }
  }
  search.push(new Uint8Array(), true);
  yield* release(searched);
}
