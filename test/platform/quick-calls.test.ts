import { expect, test } from 'vitest';
import { QuickCalls } from '../../src/platform/quick-calls.js';

/** `take` makes calls of these durations on a clock of its own, and spells where each was made. */
function callsOnClock() {
  let now = 1000;
  const calls = new QuickCalls(() => now);
  const wait = (milliseconds) => {
    now += milliseconds;
  };
  async function take(...durations) {
    const places = [];
    for (const duration of durations) {
      const answer = (place) => {
        wait(duration);
        return place;
      };
      places.push(
        await calls.call(
          () => answer('here'),
          async () => answer('pool'),
        ),
      );
    }
    return places.join(' ');
  }
  return { calls, take, wait };
}

test('calls are made in place only after the file system has lately answered', async () => {
  const { take, wait } = callsOnClock();
  expect(await take(0.01, 0.01, 0.01)).toBe('pool here here');
  wait(1000);
  expect(await take(0.01, 0.01)).toBe('pool here');
});

test('one late answer changes nothing', async () => {
  const { take } = callsOnClock();
  expect(await take(0.01, 30, 0.01, 0.01)).toBe('pool here here here');
});

test.each([0.5, 5, 50])('a file system that takes %d ms a call has most of its calls in the pool', async (duration) => {
  const places = (await callsOnClock().take(...Array(1000).fill(duration))).split(' ');
  expect(places.filter((place) => place === 'here').length).toBeLessThan(150);
});

test('a failure in place is a rejection', async () => {
  const { calls, take } = callsOnClock();
  await take(0.01);
  const fail = () => {
    throw new Error('no such file');
  };
  await expect(calls.call(fail, async () => 'pool')).rejects.toThrow('no such file');
});
