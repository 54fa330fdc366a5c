import fc from 'fast-check';

/** A seeded source of choices. */
export class Random {
  private readonly numbers;

  constructor(seed) {
    const arbitrary = fc.noBias(fc.nat({ max: 2 ** 30 - 1 }));
    this.numbers = (function* () {
      for (let block = 0; ; block++) yield* fc.sample(arbitrary, { seed: seed * 4096 + block, numRuns: 4096 });
    })();
  }

  /** Both ends are included. */
  between(low, high) {
    return low + (this.numbers.next().value % (high - low + 1));
  }

  chance(probability) {
    return this.between(0, 999) < probability * 1000;
  }

  pick(items) {
    return items[this.between(0, items.length - 1)];
  }

  list(low, high, make) {
    return Array.from({ length: this.between(low, high) }, (_, index) => make(index));
  }

  shuffled(items) {
    const left = [...items];
    return items.map(() => left.splice(this.between(0, left.length - 1), 1)[0]);
  }

  /** Runs one of the `[weight, make]` pairs. A weight of `false` rules its pair out. */
  oneOf(...choices) {
    return this.pick(choices.flatMap(([weight, make]) => Array(Number(weight)).fill(make)))();
  }
}
