import { REPEATED_KEY, UNKNOWN_KEY } from '../../bindings/generated.js';
import { MAX_NESTING_DEPTH } from '../../types/nested-type.js';
import { JSON_TYPE, widthOf } from '../../types/sql-type.js';
import { MAX_CHUNK_ROWS } from '../../wasm/chunk.js';
import { decodeStrings } from '../../wasm/decode-strings.js';
import { ARRAYS, JsonValues, NOT_NULL, OBJECTS, PRESENT } from '../../wasm/json-values.js';
import { firstElementsOf } from '../../wasm/nested-keys.js';
import { Scratch } from '../../wasm/scratch.js';
import { ColumnSurvey, type Spellings, storeSpellings } from '../text/column-survey.js';
import type { JsonOptions } from './json-options.js';
import { emptyShape, fieldOf, forgetKeys, isSparse, readingsOf, type Shape } from './shape.js';

/** Objects with more different keys are a map, whatever their values. */
const MAX_FIELDS = 2000;
/** The same goes for all that bring new keys once a file has this many fields at all its levels. */
const MAX_FILE_FIELDS = 100_000;
/** Objects that are still sparse after this many are taken to stay so. Looking up each one's keys would be slow. */
const SPARSE_OBJECTS = 20_480;

function countOf(values: JsonValues, kinds: number): number {
  const { validity } = values.only(kinds);
  return validity ? values.scratch.heap.kernels.countBits(validity, values.count) : values.count;
}

/** Adds a file's values to their shapes, a vector of them at a time. */
export class ShapeSurvey {
  private fieldCount = 0;

  constructor(
    private readonly options: JsonOptions,
    private readonly spellings: Spellings,
  ) {}

  /** The values of a column have the depth 1. */
  add(shape: Shape, { views, count, scratch: { heap, owner } }: JsonValues, depth: number): void {
    // Objects take room for each of their shape's fields, so a long list of them goes in slices.
    const scratch = new Scratch(heap, owner);
    try {
      for (let first = 0; first < count; first += MAX_CHUNK_ROWS, scratch.reset()) {
        const slice = new JsonValues(
          views + first * widthOf(JSON_TYPE),
          Math.min(count - first, MAX_CHUNK_ROWS),
          scratch,
        );
        this.addSlice(shape, slice, depth);
      }
    } finally {
      scratch.release();
    }
  }

  private addSlice(shape: Shape, values: JsonValues, depth: number): void {
    const kinds = values.seen & NOT_NULL;
    shape.kinds |= kinds;
    shape.isIrregular ||= depth >= Math.min(this.options.maxDepth, MAX_NESTING_DEPTH + 2);
    const readings = readingsOf(shape.kinds);
    if (!kinds || shape.isIrregular || readings === undefined) return;
    if (kinds === OBJECTS) {
      this.addObjects(shape, values, depth);
    } else if (kinds === ARRAYS) {
      shape.element ??= emptyShape();
      this.add(shape.element, values.children(ARRAYS).values, depth + 1);
    } else if (shape.readings) {
      const { count, scratch } = values;
      const survey = new ColumnSurvey(0, undefined, storeSpellings(this.spellings, scratch));
      survey.addText(Object.assign(values.text(), { readings: shape.readings & readings }), count, scratch);
      const { findings } = survey;
      shape.readings = findings.readings;
      shape.seen |= findings.seen;
    }
  }

  private addObjects(shape: Shape, objects: JsonValues, depth: number): void {
    const { options } = this;
    if (shape.objectCount >= SPARSE_OBJECTS && isSparse(shape, shape.fields.size, options)) forgetKeys(shape);
    shape.objectCount += countOf(objects, OBJECTS);
    if (!shape.entry && this.addFields(shape, objects, depth)) return;
    const children = objects.children(OBJECTS);
    const { keys, values, elementCount } = children;
    const names = keys.text();
    shape.isIrregular = firstElementsOf({ ...children, elements: names }, objects.scratch).repeated >= 0;
    if (shape.isIrregular) return;
    if (!shape.entry) {
      const added = new Set(decodeStrings([names], elementCount, objects.scratch) as string[]);
      for (const known of shape.fields.keys()) added.delete(known);
      const keyCount = shape.fields.size + added.size;
      const withSlice = { ...shape, memberCount: shape.memberCount + elementCount };
      const isEndless = keyCount >= options.mapKeys && isSparse(withSlice, keyCount, options);
      if (!isEndless && keyCount <= MAX_FIELDS && this.fieldCount <= MAX_FILE_FIELDS) {
        this.fieldCount += added.size;
        for (const key of added) fieldOf(shape, key);
        this.addFields(shape, objects, depth);
        return;
      }
    }
    this.add(forgetKeys(shape), values, depth + 1);
  }

  /** Does nothing, and returns false, if an object has a new key or one twice. */
  private addFields(shape: Shape, objects: JsonValues, depth: number): boolean {
    const { members, fault } = objects.members([...shape.fields.keys()], UNKNOWN_KEY | REPEATED_KEY);
    if (fault >= 0) return false;
    for (const [position, field] of [...shape.fields.values()].entries()) {
      shape.memberCount += countOf(members[position], PRESENT);
      this.addSlice(field, members[position], depth + 1);
    }
    return true;
  }
}
