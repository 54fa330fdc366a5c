import { Operator } from '../pipeline/operator.js';
import type { Chunk } from '../wasm/chunk.js';

/** An operator that turns each chunk into at most one other. */
export abstract class StreamingOperator extends Operator {
  private input?: Chunk;

  /** The scratch space has just been reset. */
  protected abstract transform(chunk: Chunk): Chunk | undefined;

  override hasOutput(): boolean {
    return this.input !== undefined;
  }

  override pushChunk(chunk: Chunk): void {
    this.input = chunk;
  }

  override pullChunk(): Chunk | undefined {
    const { input } = this;
    this.input = undefined;
    this.scratch.reset();
    return input && this.transform(input);
  }

  override close(): void {
    this.input = undefined;
  }
}
