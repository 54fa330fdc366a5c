import { MorselError } from '../../../src/index.js';

/** `FUZZ=first:seconds` runs each fuzz test for that long, from that seed on. */
export function* seeds(usualCount) {
  if (!process.env.FUZZ) return yield* Array(usualCount).keys();
  const [first, seconds] = process.env.FUZZ.split(':').map(Number);
  for (let seed = first, end = Date.now() + seconds * 1000; Date.now() < end; seed++) yield seed;
}

/** Changes a list of tokens or bytes in one to three places. `another` gives a piece to put in the place of one. */
export function mutate(random, original, another) {
  const pieces = [...original];
  for (let edits = random.pick([1, 1, 1, 2, 3]); edits > 0; edits--) {
    const at = random.between(0, pieces.length);
    const span = pieces.slice(at, at + random.between(1, 8));
    const replace = () => pieces.splice(at, 1, ...another(pieces[at]));
    random.pick([
      replace,
      replace,
      replace,
      () => pieces.splice(at, 0, ...another()),
      () => pieces.splice(at, random.pick([1, span.length, span.length, pieces.length])),
      () => pieces.splice(random.pick([at, random.between(0, pieces.length)]), 0, ...span),
    ])();
  }
  return pieces;
}

/** A mutation may ask for endless rows. That is no fault, as long as a signal stops it. */
const PATIENCE_MS = 1000;

/** Counts how calls end, and lists those that end as none may. */
export class Outcomes {
  counts = {};
  faults = [];

  async add(label, call) {
    const signal = AbortSignal.timeout(PATIENCE_MS);
    const outcome = await call({ signal }).then(
      () => 'result',
      (error) => {
        if (signal.aborted && error === signal.reason) return 'cancelled';
        if (error instanceof MorselError && error.code !== 'INTERNAL') return error.code;
        this.faults.push(`${label}\n${(error.cause ?? error).stack?.split('\n', 4).join('\n')}`);
        return 'fault';
      },
    );
    this.counts[outcome] = (this.counts[outcome] ?? 0) + 1;
  }
}
