// The operators of a view that hides rows from the connection that reads it. See src/plan/rare/seal-view.ts.

import {
  type DriverContext,
  Operator,
  type OperatorFactory,
  type OperatorSpec,
  type Seal,
} from '../pipeline/operator.js';
import { withoutDetails } from '../types/errors.js';
import type { Steps } from '../types/steps.js';
import { inZone } from '../types/time-zone.js';
import { Chunk } from '../wasm/chunk.js';
import { StreamingOperator } from './streaming-operator.js';

export interface FlattenSpec extends OperatorSpec {
  readonly kind: 'flatten';
}

/** A stored dictionary has the values of hidden rows too. Its size and its codes must not steer the operators of the reader. */
class Flatten extends StreamingOperator {
  protected transform({ columns, rowCount }: Chunk): Chunk {
    return new Chunk(
      columns.map((column) => column.flat()),
      rowCount,
    );
  }
}

export const flattenFactory: OperatorFactory<FlattenSpec> = { create: (_, driver) => new Flatten(driver) };

function underSeal<Result>({ view, timezone }: Seal, work: () => Result): Result {
  try {
    return inZone(timezone, work);
  } catch (error) {
    throw withoutDetails(error, view);
  }
}

/** Runs another operator in the view's own time zone, and keeps the values and names in its errors back. */
class Sealed extends Operator {
  constructor(
    private readonly inner: Operator,
    private readonly seal: Seal,
    driver: DriverContext,
  ) {
    super(driver);
  }

  override prepare(): void {
    this.ask(() => this.inner.prepare());
  }

  override hasOutput(): boolean {
    return this.ask(() => this.inner.hasOutput());
  }

  override needsInput(): boolean {
    return this.ask(() => this.inner.needsInput());
  }

  override isFinished(): boolean {
    return this.ask(() => this.inner.isFinished());
  }

  override pullChunk(): Chunk | undefined {
    return this.ask(() => this.inner.pullChunk());
  }

  override pushChunk(chunk: Chunk): void {
    this.ask(() => this.inner.pushChunk(chunk));
  }

  override beginMorsel(morsel: number): void {
    this.ask(() => this.inner.beginMorsel(morsel));
  }

  override setFinishing(): void {
    this.ask(() => this.inner.setFinishing());
  }

  override close(): void {
    this.inner.close();
    this.inner.scratch.release();
  }

  private ask<Answer>(question: () => Answer): Answer {
    const answer = underSeal(this.seal, question);
    this.morsel = this.inner.morsel;
    if (this.inner.work) this.work ??= this.innerWork();
    return answer;
  }

  private *innerWork(): Steps {
    const { inner } = this;
    for (; inner.work; yield) if (this.ask(() => inner.work?.next().done)) inner.work = undefined;
  }
}

/** `factoryOf` gives the factory of a kind, whether or not the spec has a seal. */
export function sealing(factoryOf: (kind: string) => OperatorFactory<OperatorSpec>): OperatorFactory<OperatorSpec> {
  const inside = <Result>(spec: OperatorSpec, use: (factory: OperatorFactory<OperatorSpec>) => Result): Result =>
    underSeal(spec.seal as Seal, () => use(factoryOf(spec.kind)));
  return {
    parallelism: (spec, query) => inside(spec, (factory) => factory.parallelism?.(spec, query) ?? 1),
    share: (spec, query, dop) => inside(spec, (factory) => factory.share?.(spec, query, dop)),
    release: (spec, query) => inside(spec, (factory) => factory.release?.(spec, query)),
    create: (spec, driver) =>
      inside(spec, (factory) => new Sealed(factory.create(spec, driver), spec.seal as Seal, driver)),
  };
}
