import { Rewriting } from '../../bindings/generated.js';
import {
  DOUBLE,
  hasFieldNames,
  isBoolean,
  isDecimal,
  isFloating,
  isJson,
  isMap,
  isNested,
  isNumeric,
  isStruct,
  JSON_TYPE,
  VARCHAR,
} from '../../types/sql-type.js';
import { joinJson, rewriteJson } from '../../wasm/json-text.js';
import { JsonValues } from '../../wasm/json-values.js';
import { listsOfRows, unpackLists } from '../../wasm/lists.js';
import type { Scratch } from '../../wasm/scratch.js';
import { unpackStructs } from '../../wasm/structs.js';
import { vectorOf } from '../../wasm/values.js';
import { ConstantVector, type FlatVector } from '../../wasm/vector.js';
import { type Conversion, relabel } from '../conversion.js';
import { BETWEEN_NUMBERS } from '../number-conversion.js';
import { formatText } from '../text-conversion.js';

/** A DOUBLE holds every number of this many digits, and DuckDB writes such a DECIMAL as one. */
const DOUBLE_DIGITS = 15;

/** The text of each value, as a JSON string. */
export function toJsonStrings(vector: FlatVector, count: number, scratch: Scratch): FlatVector {
  return rewriteJson(Rewriting.Quote, formatText(vector, count, scratch), count, scratch);
}

function structsToJson(structs: FlatVector, names: readonly string[], count: number, scratch: Scratch): FlatVector {
  const fields = unpackStructs(structs, count, scratch).map((field) => toJson(field, count, scratch));
  const keys = names.map((name) =>
    new ConstantVector(toJsonStrings(vectorOf(scratch, VARCHAR, [name]), 1, scratch), count, scratch).flat(),
  );
  const allKeys = hasFieldNames(structs.type) ? listsOfRows(JSON_TYPE, keys, count, scratch).elements : undefined;
  return joinJson(listsOfRows(JSON_TYPE, fields, count, scratch), allKeys, structs.validity, scratch);
}

function listsToJson(vector: FlatVector, count: number, scratch: Scratch): FlatVector {
  const lists = unpackLists(vector, count, scratch);
  const { elements, elementCount } = lists;
  const [keys, values] = isMap(vector.type) ? unpackStructs(elements, elementCount, scratch) : [undefined, elements];
  const items = { ...lists, elements: toJson(values, elementCount, scratch) };
  return joinJson(items, keys && toJsonStrings(keys, elementCount, scratch), vector.validity, scratch);
}

/** Text becomes a string here, and so does whatever else JSON has no kind for. */
export function toJson(vector: FlatVector, count: number, scratch: Scratch): FlatVector {
  const { type } = vector;
  if (count === 0) return relabel(vector, JSON_TYPE).vector;
  if (isJson(type)) return JsonValues.at(vector, 0, count, scratch).json();
  if (isStruct(type))
    return structsToJson(
      vector,
      type.fields.map(({ name }) => name),
      count,
      scratch,
    );
  if (isNested(type)) return listsToJson(vector, count, scratch);
  if (!isNumeric(type) && !isBoolean(type)) return toJsonStrings(vector, count, scratch);
  const isDouble = isFloating(type) || (isDecimal(type) && type.precision <= DOUBLE_DIGITS);
  const numbers = isDouble ? BETWEEN_NUMBERS.run(vector, DOUBLE, false, count, scratch).vector : vector;
  const text = formatText(numbers, count, scratch);
  if (!isDouble && !isDecimal(type)) return relabel(text, JSON_TYPE).vector;
  return rewriteJson(isDouble ? Rewriting.Double : Rewriting.Decimal, text, count, scratch);
}

export const castToJson: Conversion['run'] = (source, _type, _orNull, count, scratch) => ({
  vector: toJson(source, count, scratch),
  failedRow: -1,
});
