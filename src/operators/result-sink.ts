import { Operator, type OperatorFactory, type OperatorSpec } from '../pipeline/operator.js';
import type { Chunk } from '../wasm/chunk.js';

export interface ResultSinkSpec extends OperatorSpec {
  readonly kind: 'resultSink';
}

/** Hands the rows to the caller. While a stream's reader is behind it takes none, which holds up the whole pipeline. */
class ResultSink extends Operator {
  override needsInput(): boolean {
    return !this.query.caller.result.isFull;
  }

  override pushChunk(chunk: Chunk): void {
    this.scratch.reset();
    const { result } = this.query.caller;
    result.append(chunk, this.scratch);
    this.work = result.work;
  }
}

export const resultSinkFactory: OperatorFactory<ResultSinkSpec> = {
  isReusable: true,
  create: (_, driver) => new ResultSink(driver),
};
