import { castTo } from '../../expr/build.js';
import type { Expr } from '../../expr/expr.js';
import { MorselError } from '../../types/errors.js';
import {
  BIGINT,
  DOUBLE,
  decimal,
  isInteger,
  isNumeric,
  MAX_DECIMAL_PRECISION,
  type SqlType,
  TIMESTAMP,
  typeText,
} from '../../types/sql-type.js';
import { type Accumulator, extremes, firstValueOf, sumOf } from './accumulators.js';
import {
  extremeReader,
  type Reader,
  readAverages,
  readBigintSums,
  readDecimalSums,
  readDoubleSums,
  readFirstValues,
  readTimestampAverages,
} from './readers.js';

/** Plain data. */
export interface AggregateCall {
  readonly name: string;
  readonly args: readonly Expr[];
  readonly distinct: boolean;
  readonly type: SqlType;
}

interface Parameter {
  /** As an error lists it. */
  readonly text: string;
  accepts(type: SqlType): boolean;
  /** The type that arguments are cast to, if they are. */
  readonly type?: SqlType;
}

export interface Overload {
  readonly parameters: readonly Parameter[];
  returns(...args: SqlType[]): SqlType;
  /** Every aggregate knows how many values it had. Without a state, that number is its result. */
  readonly state?: { accumulator(argument: SqlType): Accumulator; readonly read: Reader };
  /** Its state begins with its own count of values, so the argument's NULLs need not be read. */
  readonly countsItself?: boolean;
  /** DISTINCT makes no difference to it. */
  readonly ignoresRepeats?: boolean;
}

const ANY: Parameter = { text: 'ANY', accepts: () => true };
const WHOLE: Parameter = {
  text: 'BOOLEAN | TINYINT | SMALLINT | INTEGER | BIGINT',
  accepts: (type) => isInteger(type) || type.name === 'BOOLEAN',
};
const NUMBER: Parameter = { text: 'TINYINT | SMALLINT | INTEGER | BIGINT | DECIMAL | DOUBLE', accepts: isNumeric };
const INSTANT: Parameter = {
  text: 'DATE | TIMESTAMP',
  accepts: ({ name }) => name === 'DATE' || name === 'TIMESTAMP',
  type: TIMESTAMP,
};

function exactly(name: SqlType['name']): Parameter {
  return { text: name, accepts: (type) => type.name === name };
}

function widestDecimal(type: SqlType): SqlType {
  return decimal(MAX_DECIMAL_PRECISION, type.name === 'DECIMAL' ? type.scale : 0);
}

function fromSum(parameter: Parameter, returns: Overload['returns'], read: Reader): Overload {
  return { parameters: [parameter], returns, state: { accumulator: sumOf, read } };
}

function extreme(isMin: boolean): Overload {
  const state = { accumulator: extremes(isMin), read: extremeReader(isMin) };
  return { parameters: [ANY], returns: (type) => type, state, ignoresRepeats: true };
}

/** The first overload that accepts the arguments is taken. A bare NULL suits any parameter. */
const FUNCTIONS: ReadonlyMap<string, readonly Overload[]> = new Map(
  Object.entries({
    any_value: [
      {
        parameters: [ANY],
        returns: (type: SqlType) => type,
        state: { accumulator: firstValueOf, read: readFirstValues },
        countsItself: true,
        ignoresRepeats: true,
      },
    ],
    avg: [fromSum(NUMBER, () => DOUBLE, readAverages), fromSum(INSTANT, () => TIMESTAMP, readTimestampAverages)],
    count: [
      { parameters: [], returns: () => BIGINT },
      { parameters: [ANY], returns: () => BIGINT },
    ],
    max: [extreme(false)],
    min: [extreme(true)],
    sum: [
      fromSum(WHOLE, () => BIGINT, readBigintSums),
      fromSum(exactly('DECIMAL'), widestDecimal, readDecimalSums),
      fromSum(exactly('DOUBLE'), () => DOUBLE, readDoubleSums),
    ],
  }),
);

export const AGGREGATE_NAMES: readonly string[] = [...FUNCTIONS.keys()];

export function findOverload(name: string, args: readonly Expr[]): Overload {
  const overloads = FUNCTIONS.get(name);
  if (!overloads) throw new MorselError('BINDER', `There is no aggregate function named ${name}`);
  const overload = overloads.find(
    ({ parameters }) =>
      parameters.length === args.length &&
      args.every(({ type }, index) => type.name === 'NULL' || parameters[index].accepts(type)),
  );
  if (overload) return overload;
  const given = args.map(({ type }) => typeText(type)).join(', ');
  const signatures = overloads.map(
    ({ parameters }) => `\n  ${name}(${parameters.map(({ text }) => text).join(', ') || '*'})`,
  );
  throw new MorselError('BINDER', `No function matches ${name}(${given}). The signatures are:${signatures.join('')}`);
}

/** `name` is in lower case. `count` with no arguments is `count(*)`. The call's arguments may have gained casts. */
export function aggregateCall(name: string, args: readonly Expr[], distinct: boolean): AggregateCall {
  const { parameters, returns, ignoresRepeats } = findOverload(name, args);
  if (distinct && args.length === 0) throw new MorselError('BINDER', `DISTINCT in ${name} needs an argument`);
  return {
    name,
    args: args.map((arg, index): Expr => {
      const { type } = parameters[index];
      return type ? castTo(arg, type) : arg;
    }),
    distinct: distinct && !ignoresRepeats,
    type: returns(...args.map(({ type }) => type)),
  };
}
