import { JsonKind, NO_INDEX, PathStepLayout, Rewriting } from '../bindings/generated.js';
import { JSON_TYPE, VARCHAR, widthOf } from '../types/sql-type.js';
import type { Pointer } from './heap.js';
import { rewriteJson } from './json-text.js';
import { allocateOffsets, checkElementCount, type ListOffsets } from './lists.js';
import type { Scratch } from './scratch.js';
import { vectorOf } from './values.js';
import { FlatVector } from './vector.js';

// Sets of kinds, with a bit for each.
export const ARRAYS = 1 << JsonKind.Array;
export const OBJECTS = 1 << JsonKind.Object;
export const CONTAINERS = ARRAYS | OBJECTS;
export const PRESENT = ~(1 << JsonKind.None);
export const NOT_NULL = PRESENT & ~(1 << JsonKind.Null);

const VIEW_BYTES = widthOf(JSON_TYPE);
/** The first guess at the number of children that a value has. */
const USUAL_CHILDREN = 8;

/** An index counts from 0, or from -1 at the end. A step with both goes into whichever kind of container it meets. */
export interface PathStep {
  readonly key?: string;
  readonly index?: number;
}

export interface JsonChildren extends ListOffsets {
  readonly values: JsonValues;
  /** The keys, as strings. An element of an array has none. */
  readonly keys: JsonValues;
}

export function storePath(steps: readonly PathStep[], scratch: Scratch): Pointer {
  return steps.reduceRight((next, { key, index = NO_INDEX }) => {
    const { heap } = scratch;
    const step = scratch.allocate(PathStepLayout.byteLength);
    heap.set(step + PathStepLayout.key, key === undefined ? 0 : vectorOf(scratch, VARCHAR, [key]).data);
    heap.set(step + PathStepLayout.index, Math.abs(index) < NO_INDEX ? index : NO_INDEX);
    heap.set(step + PathStepLayout.next, next);
    return step;
  }, 0);
}

/** The same path for each of `count` rows. */
export function repeatPath(steps: readonly PathStep[], count: number, scratch: Scratch): Pointer {
  const paths = scratch.allocate(count * 4);
  scratch.heap.kernels.fillSteps(storePath(steps, scratch), 0, count, paths);
  return paths;
}

/** A JSON value, or none, for each row. They are views into their documents, as assembly/json/path.ts describes. */
export class JsonValues {
  private classes?: { readonly kinds: Pointer; readonly seen: number };

  constructor(
    readonly views: Pointer,
    readonly count: number,
    readonly scratch: Scratch,
  ) {}

  /** What is at a stored path in each document, or without `paths` the documents themselves. */
  static at({ data, validity }: FlatVector, paths: Pointer, count: number, scratch: Scratch): JsonValues {
    const views = scratch.allocate(count * VIEW_BYTES);
    scratch.heap.kernels.followPaths(data, validity, paths, count, views);
    return new JsonValues(views, count, scratch);
  }

  /** A `JsonKind` of 32 bits for each row. */
  get kinds(): Pointer {
    return this.classify().kinds;
  }

  /** The set of the kinds that there are. */
  get seen(): number {
    return this.classify().seen;
  }

  /** The values as they are written, with NULL for the values of other kinds. */
  only(kinds: number): FlatVector {
    const { views, count, scratch } = this;
    const validity = this.seen & ~kinds && scratch.allocateBitmap(count);
    if (validity) scratch.heap.kernels.markKinds(this.kinds, count, kinds, validity);
    return new FlatVector(JSON_TYPE, views, validity);
  }

  json(kinds: number = PRESENT): FlatVector {
    return rewriteJson(Rewriting.Minify, this.only(kinds), this.count, this.scratch);
  }

  /** The content of a string, and the JSON of anything else. */
  text(kinds: number = NOT_NULL): FlatVector {
    return rewriteJson(Rewriting.Unquote, this.only(kinds), this.count, this.scratch, VARCHAR);
  }

  follow(steps: readonly PathStep[]): JsonValues {
    const { views, count, scratch } = this;
    return JsonValues.at(new FlatVector(JSON_TYPE, views, 0), repeatPath(steps, count, scratch), count, scratch);
  }

  /** What is in the containers of these kinds. */
  children(kinds: number, capacity: number = this.count * USUAL_CHILDREN): JsonChildren {
    const { views, count, scratch } = this;
    const offsets = allocateOffsets(count, scratch);
    const out = scratch.allocate(capacity * VIEW_BYTES);
    const keys = kinds & OBJECTS && scratch.allocate(capacity * VIEW_BYTES);
    const elementCount = scratch.heap.kernels.listChildren(views, count, kinds, capacity, offsets, keys, out);
    if (elementCount > capacity) return this.children(kinds, checkElementCount(elementCount));
    const valuesAt = (pointer: Pointer): JsonValues => new JsonValues(pointer, elementCount, scratch);
    return { offsets, count, elementCount, values: valuesAt(out), keys: valuesAt(keys) };
  }

  /** The member of each name. `fault` is what the kernel gave for the keys that are `refused`. */
  members(names: readonly string[], refused: number): { readonly members: JsonValues[]; readonly fault: number } {
    const { views, count, scratch } = this;
    const out = scratch.allocateZeroed(checkElementCount(names.length * count) * VIEW_BYTES);
    const { data } = vectorOf(scratch, VARCHAR, names);
    const fault = scratch.heap.kernels.splitMembers(views, count, data, names.length, refused, out);
    return { members: names.map((_, at) => new JsonValues(out + at * count * VIEW_BYTES, count, scratch)), fault };
  }

  private classify(): { readonly kinds: Pointer; readonly seen: number } {
    if (!this.classes) {
      const kinds = this.scratch.allocate(this.count * 4);
      this.classes = { kinds, seen: this.scratch.heap.kernels.classifyJson(this.views, this.count, kinds) };
    }
    return this.classes;
  }
}
