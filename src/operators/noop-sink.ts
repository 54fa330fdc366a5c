import { Operator, type OperatorFactory, type OperatorSpec } from '../pipeline/operator.js';

export interface NoopSinkSpec extends OperatorSpec {
  readonly kind: 'noopSink';
}

/** Ends a pipeline that runs for its effect, and gives no rows. */
class NoopSink extends Operator {}

export const noopSinkFactory: OperatorFactory<NoopSinkSpec> = {
  isReusable: true,
  create: (_, driver) => new NoopSink(driver),
};
