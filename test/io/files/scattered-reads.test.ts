import { closeSync, openSync, writeFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { readTargets } from '../../../src/platform/scattered-reads.js';
import { folderWith } from '../../support/files.js';

const CONTENT = Buffer.from(Uint32Array.from({ length: 2 ** 21 }, (_, at) => at).buffer);

function openContent() {
  const path = `${folderWith()}/file`;
  writeFileSync(path, CONTENT);
  const descriptor = openSync(path, 'r');
  onTestFinished(() => closeSync(descriptor));
  return descriptor;
}

const targetOf = ([start, length]) => ({ start, bytes: new Uint8Array(length) });
const isRight = ({ start, bytes }) => CONTENT.subarray(start, start + bytes.length).equals(bytes);

test('ranges that are close, far, empty or overlapping each get their bytes', async () => {
  const descriptor = openContent();
  const ranges = fc.array(fc.tuple(fc.nat(2 ** 21), fc.nat(50_000)), { maxLength: 40, size: 'max' });
  const property = fc.asyncProperty(ranges, async (wanted) => {
    const targets = wanted.map(targetOf);
    return (await readTargets(descriptor, targets)) && targets.every(isRight);
  });
  await fc.assert(property, { seed: 1, numRuns: 50 });
});

test('more ranges than one call takes are read, and one beyond the end is not', async () => {
  const descriptor = openContent();
  const targets = Array.from({ length: 3000 }, (_, at) => targetOf([at * 100, 60]));
  expect([await readTargets(descriptor, targets), targets.every(isRight)]).toEqual([true, true]);
  const beyond = [targetOf([CONTENT.length - 100, 50]), targetOf([CONTENT.length - 10, 11])];
  expect(await readTargets(descriptor, beyond)).toBe(false);
});

test('a range that is read in several pieces gets its bytes, or fails at its last', async () => {
  const descriptor = openContent();
  const target = targetOf([3, CONTENT.length - 3]);
  expect([await readTargets(descriptor, [target]), isRight(target)]).toEqual([true, true]);
  expect(await readTargets(descriptor, [targetOf([3, CONTENT.length - 2])])).toBe(false);
});
