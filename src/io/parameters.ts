import { Physical } from '../bindings/generated.js';
import { comesAsJson } from '../expr/expr.js';
import { MorselError } from '../types/errors.js';
import { entryTypesOf } from '../types/nested-type.js';
import type { TypedValue } from '../types/sql-type.js';
import {
  BIGINT,
  BLOB,
  BOOLEAN,
  DOUBLE,
  formatValue,
  INTEGER,
  isMap,
  isStruct,
  JSON_TYPE,
  NULL_TYPE,
  physicalOf,
  TIMESTAMP,
  VARCHAR,
} from '../types/sql-type.js';
import { blobOfBytes, type Value } from '../types/value.js';
import { flawOf, isBytes, isDate, microsecondsOf, typeOfBigint } from './js-values.js';
import { containerOf, jsonOf } from './rows/containers.js';
import { type Form, Inference } from './rows/infer-type.js';

export interface ParameterValue extends TypedValue {
  /** A parameter has this form too if its type `comesAsJson`. */
  readonly json?: string;
}

function typedNumber(value: number): TypedValue {
  if (!Number.isSafeInteger(value) || Object.is(value, -0)) return { type: DOUBLE, value };
  return (value | 0) === value ? { type: INTEGER, value } : { type: BIGINT, value: BigInt(value) };
}

function typedScalar(value: unknown): TypedValue {
  switch (typeof value) {
    case 'number':
      return typedNumber(value);
    case 'string':
      return { type: VARCHAR, value };
    case 'bigint':
      return { type: typeOfBigint(value), value };
    case 'boolean':
      return { type: BOOLEAN, value: Number(value) };
    default:
      if (isBytes(value)) return { type: BLOB, value: blobOfBytes(value) };
      return isDate(value) ? { type: TIMESTAMP, value: microsecondsOf(value) } : { type: NULL_TYPE, value: null };
  }
}

function sqlValueOf(given: unknown, { type, target, parts }: Form): Value {
  if (given === null || given === undefined) return null;
  if (!parts) {
    if (target) return jsonOf(given);
    const value = typedScalar(given).value as number;
    const physical = physicalOf(type);
    if (physical === Physical.String) return value;
    return physical === Physical.F64 || physical === Physical.I32 ? Number(value) : BigInt(value);
  }
  if (isStruct(type)) return parts.map((part) => sqlValueOf(part.take?.(given as never), part));
  const elements = Array.from(parts[0].take?.(given as never) as unknown[], (element) => sqlValueOf(element, parts[0]));
  if (isMap(type)) {
    // Keys that a Map tells apart, as it does 1 and 1n, can be one value in SQL.
    const keys = new Set(elements.map((entry) => formatValue(entryTypesOf(type)[0], (entry as Value[])[0])));
    if (keys.size < elements.length) throw new MorselError('CONVERSION', 'The keys of a MAP must differ');
  }
  return elements;
}

/** `position` is what follows the `$`. A value whose parts have no common type is JSON. */
export function toTypedValue(value: unknown, position: number | string): ParameterValue {
  if (!containerOf(value)) {
    const flaw = flawOf(value);
    if (flaw) throw new MorselError('CONVERSION', `Parameter $${position} is ${flaw}`);
    return typedScalar(value);
  }
  const form = new Inference([value], () => `Parameter $${position}`, true).commonForm();
  if (!form) return { type: JSON_TYPE, value: jsonOf(value) };
  return { type: form.type, value: sqlValueOf(value, form), json: comesAsJson(form.type) ? jsonOf(value) : undefined };
}
