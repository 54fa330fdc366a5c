import { BLOCK_ROWS, FilterKind, SegmentFilterLayout, SegmentLayout } from '../../src/bindings/generated.js';
import { SegmentWriter } from '../../src/storage/segment-writer.js';
import { INTEGER } from '../../src/types/sql-type.js';
import type { Heap, Pointer } from '../../src/wasm/heap.js';
import { bitmapBytes, Scratch } from '../../src/wasm/scratch.js';
import { FlatVector } from '../../src/wasm/vector.js';
import { formatTarget, geometricMean, printHeading } from '../report.js';
import { checkSame, openHeap, printRaces, type Race, race, randomSource, speedup, wordsAt } from './harness.js';

const TARGET = 5;
const ROWS = 2048 * BLOCK_ROWS;
const PERCENTS_PASSING = [1, 10, 50, 90];
/** Values are spread evenly below `limit`, so every block spans the wanted range, and none is skipped or taken whole. */
const COLUMNS = [
  { Values: Uint8Array, limit: 200 },
  { Values: Uint16Array, limit: 60_000 },
  { Values: Int32Array, limit: 1_000_000_000 },
];

type Values = Uint8Array | Uint16Array | Int32Array;
type Loop = (values: Values, first: number, count: number, low: number, high: number, selection: Int32Array) => number;

const branchy: Loop = (values, first, count, low, high, selection) => {
  const span = (high - low) >>> 0;
  let passed = 0;
  for (let row = 0; row < count; row++) if ((values[first + row] - low) >>> 0 <= span) selection[passed++] = row;
  return passed;
};

const branchFree: Loop = (values, first, count, low, high, selection) => {
  let passed = 0;
  for (let row = 0; row < count; row++) {
    const value = values[first + row];
    selection[passed] = row;
    passed += ~((value - low) | (high - value)) >>> 31;
  }
  return passed;
};

/** V8 slows a function that has met several kinds of array, so each case compiles its own. The label defeats its cache. */
function compileAfresh(loop: Loop, label: string): Loop {
  return new Function(`return ${loop} // ${label}`)();
}

function storeSegment(heap: Heap, values: Values): Pointer {
  const source = heap.allocate(0, ROWS * 4);
  wordsAt(heap, source, ROWS).set(values);

  const read = (first: number): FlatVector => new FlatVector(INTEGER, source + first * 4, 0);
  const writing = new SegmentWriter(
    { owner: 0, type: INTEGER, rowCount: ROWS, isInTable: false, read },
    new Scratch(heap, 0),
  ).write();
  let step = writing.next();
  while (!step.done) step = writing.next();
  const segment = step.value;
  checkSame('The widths', [heap.get(segment + SegmentLayout.width)], [values.BYTES_PER_ELEMENT]);
  return segment;
}

function raceFilter(heap: Heap, segment: Pointer, values: Values, limit: number, percent: number): Promise<Race> {
  const label = `${values.BYTES_PER_ELEMENT}-byte, ${percent}% pass`;
  const low = limit / 20;
  const high = low + (limit / 100) * percent - 1;
  const filter = heap.allocateZeroed(0, SegmentFilterLayout.byteLength);
  heap.set(filter + SegmentFilterLayout.kind, FilterKind.Inside);
  heap.set(filter + SegmentFilterLayout.segment, segment);
  heap.setInt64(filter + SegmentFilterLayout.low, BigInt(low));
  heap.setInt64(filter + SegmentFilterLayout.high, BigInt(high));
  const bitmap = heap.allocate(0, bitmapBytes(BLOCK_ROWS));
  const selection = heap.allocate(0, (BLOCK_ROWS + 4) * 4);
  const plainSelection = new Int32Array(BLOCK_ROWS);

  const byKernel = (first: number): number =>
    heap.kernels.filterRows(filter, 1, 0, first, BLOCK_ROWS, bitmap, selection);
  const byLoop = (loop: Loop, first: number): number => loop(values, first, BLOCK_ROWS, low, high, plainSelection);
  const loops = { branchy: compileAfresh(branchy, label), 'branch-free': compileAfresh(branchFree, label) };
  for (const [name, loop] of Object.entries(loops)) {
    forEachBlock((first) => {
      const expected = plainSelection.subarray(0, byLoop(loop, first));
      checkSame(`filterRows and the ${name} loop`, wordsAt(heap, selection, byKernel(first)), expected);
    });
  }
  return race(
    label,
    () => forEachBlock(byKernel),
    loops,
    (loop) => forEachBlock((first) => byLoop(loop, first)),
  );
}

function forEachBlock(visit: (first: number) => void): void {
  for (let first = 0; first < ROWS; first += BLOCK_ROWS) visit(first);
}

export async function runFilter(): Promise<void> {
  printHeading(`scan filter: a range on ${ROWS} stored values, to a selection vector, in nanoseconds a row`);
  const heap = openHeap();
  const random = randomSource();
  const races: Race[] = [];
  for (const { Values, limit } of COLUMNS) {
    const values = new Values(ROWS).map(() => random(limit));
    const segment = storeSegment(heap, values);
    for (const percent of PERCENTS_PASSING) races.push(await raceFilter(heap, segment, values, limit, percent));
  }
  printRaces(races, ROWS, TARGET);
  console.log(`\nGeometric mean: ${formatTarget(geometricMean(races.map(speedup)), TARGET)}`);
}
