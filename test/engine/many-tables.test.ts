import fc from 'fast-check';
import { expect, onTestFinished, test, vi } from 'vitest';
import { ReadSet } from '../../src/engine/read-set.js';
import { PersistentMap } from '../../src/storage/persistent-map.js';
import { TableVersion } from '../../src/storage/table-version.js';
import { openForTest } from '../support/database.js';
import { checkProperty } from '../support/property.js';

test('every version of a persistent map is what a copied Map would be, and holds just its values', () => {
  const edits = fc.array(fc.tuple(fc.nat(30), fc.boolean(), fc.nat()), { maxLength: 80, size: 'max' });
  checkProperty(
    fc.property(edits, (steps) => {
      const values = [];
      const versions = [{ map: new PersistentMap(), model: new Map() }];
      for (const [number, isSet, pick] of steps) {
        const [key, value] = [`t${number}`, isSet ? { holders: 0 } : undefined];
        const { map, model } = versions.at(-1);
        const next = { map: map.with(key, value), model: new Map(model) };
        if (value) values.push(value);
        if (value) next.model.set(key, value);
        else next.model.delete(key);
        next.map.retain((held) => held.holders++);
        const other = versions[pick % versions.length];
        expect([...other.model].every(([name, held]) => other.map.get(name) === held)).toBe(true);
        expect(next.map.keys()).toEqual([...next.model.keys()]);
        versions.push(next);
        if (pick % 3 > 0) versions.splice(versions.indexOf(other), 1)[0].map.release((held) => held.holders--);
        const live = new Set(versions.flatMap((version) => [...version.model.values()]));
        expect(values.every((held) => held.holders > 0 === live.has(held))).toBe(true);
      }
    }),
    40,
  );
});

test('a commit of one row visits few of 2,000 other tables, and none of their watches', async () => {
  const others = Array.from(
    { length: 2000 },
    (_, n) => `CREATE TABLE t${n} (n INTEGER); CREATE VIEW v${n} AS FROM t${n}`,
  );
  const db = await openForTest({}, `${others.join(';')}; CREATE TABLE last (n INTEGER)`);
  await Promise.all(Array.from({ length: 50 }, (_, n) => new Promise((resolve) => db.watch(`FROM v${n}`, resolve))));
  await new Promise((resolve) => setTimeout(resolve));
  const spies = [
    vi.spyOn(TableVersion.prototype, 'retain'),
    vi.spyOn(TableVersion.prototype, 'release'),
    vi.spyOn(PersistentMap.prototype, 'get'),
    vi.spyOn(PersistentMap.prototype, 'entries'),
    vi.spyOn(ReadSet.prototype, 'isAffectedBy'),
  ];
  onTestFinished(() => vi.restoreAllMocks());
  await db.exec('INSERT INTO last VALUES (1)');
  const [retained, released, lookedUp, listed, watchesAsked] = spies.map(({ mock }) => mock.calls.length);
  // One path of a tree over 2,000 names.
  expect(Math.max(retained, released, lookedUp)).toBeLessThan(2 * Math.log2(2000));
  expect([listed, watchesAsked]).toEqual([0, 0]);
});
