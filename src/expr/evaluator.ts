import type { Value } from '../types/value.js';
import type { Chunk } from '../wasm/chunk.js';
import type { Heap, Pointer } from '../wasm/heap.js';
import type { Scratch } from '../wasm/scratch.js';
import type { Vector } from '../wasm/vector.js';

export interface EvaluationContext {
  readonly heap: Heap;
  /** Owns what an evaluator keeps between chunks. */
  readonly arena: Pointer;
  readonly parameters: readonly Value[];
  /** A small statement keeps its evaluators. This rises with each of its runs, which has its own arena and parameters. */
  readonly runNumber?: number;
}

/** The chunk has at least one row. The result lives as long as the chunk and `scratch` both do. */
export type Evaluator = (chunk: Chunk, scratch: Scratch) => Vector;
