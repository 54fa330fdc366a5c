import { constantExpr, type Expr } from '../../expr/expr.js';
import type { Invocation } from '../../expr/invocation.js';
import { SequenceCounter } from '../../storage/sequence-counter.js';
import { BIGINT, BOOLEAN, VARCHAR } from '../../types/sql-type.js';
import { readValue } from '../../wasm/values.js';
import { doc } from '../entry.js';
import { newCallId } from './call.js';
import { always, type ScalarFunction, type ScalarParameter, scalar } from './scalar-function.js';
import { ofSession } from './session.js';

/**
 * A function of a sequence, and the one that its calls become. The first arguments of that are the address of the
 * counter, which all threads share, and the name for errors.
 */
function ofSequence(
  name: string,
  sentence: string,
  others: readonly (readonly ScalarParameter[])[],
  run: (counter: SequenceCounter, call: Invocation) => void,
): ScalarFunction[] {
  const internal = `${name} of`;
  const overloads = others.map((parameters) =>
    ofSession(['VARCHAR', ...parameters], (session, [given, ...rest]): Expr => {
      const text = session.constantOf(given, 'The name of a sequence');
      if (text === null) return constantExpr(null, BIGINT);
      const sequence = session.sequence(String(text), name !== 'currval');
      const args = [constantExpr(BigInt(sequence.address), BIGINT), constantExpr(sequence.name, VARCHAR), ...rest];
      if (rest.length === 1) args.push(constantExpr(1, BOOLEAN));
      return { kind: 'call', name: internal, type: BIGINT, args, callId: newCallId() };
    }),
  );
  const runOnCounter = (call: Invocation): void => {
    const { heap } = call.scratch;
    const [address, text] = call.args.slice(0, 2).map((arg) => readValue(heap, arg, 0));
    run(new SequenceCounter(heap, Number(address), String(text)), call);
  };
  const bound = {
    parameters: ['BIGINT', 'VARCHAR'],
    isVariadic: true,
    result: BIGINT,
    run: runOnCounter,
    canFail: always,
  } as const;
  const example = `${name}(NULL${', 1'.repeat(others[0].length)}) IS NULL`;
  return [
    scalar(name, doc(sentence, example), overloads),
    { kind: 'scalar', names: [internal], overloads: [bound], isStrict: true, isVolatile: true },
  ];
}

function setValues(counter: SequenceCounter, call: Invocation): void {
  const [, , values, flags] = call.args;
  for (let row = 0; row < call.count; row++) {
    const [value, isTaken] = [values, flags].map((arg) => readValue(call.scratch.heap, arg, row));
    if (value !== null && isTaken !== null) counter.set(value as bigint, Boolean(isTaken));
  }
  call.out = values.data;
}

export const SEQUENCE_FUNCTIONS: readonly ScalarFunction[] = [
  ...ofSequence('nextval', 'The next number of the named [sequence](tables.md#sequences).', [[]], (counter, call) =>
    counter.take(call.count, call.out),
  ),
  ...ofSequence('currval', 'The number that the sequence gave last.', [[]], (counter, call) =>
    counter.repeat(call.count, call.out),
  ),
  ...ofSequence(
    'setval',
    'Makes the number the last of the sequence or, with false, its next.',
    [['BIGINT'], ['BIGINT', 'BOOLEAN']],
    setValues,
  ),
];
