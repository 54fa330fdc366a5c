import { IS_FALSE, IS_TRUE, JsonKind, MISSING_KEY, REPEATED_KEY, UNKNOWN_KEY } from '../../bindings/generated.js';
import { MorselError } from '../../types/errors.js';
import { entryTypesOf } from '../../types/nested-type.js';
import type { ListType, SqlType, StructType } from '../../types/sql-type.js';
import {
  BOOLEAN,
  DOUBLE,
  isBoolean,
  isInteger,
  isJson,
  isMap,
  isNested,
  isNullType,
  isNumeric,
  isSinglePrecision,
  isStruct,
  isTuple,
  JSON_TYPE,
  typeText,
} from '../../types/sql-type.js';
import type { Pointer } from '../../wasm/heap.js';
import { ARRAYS, JsonValues, NOT_NULL, OBJECTS } from '../../wasm/json-values.js';
import { packLists, parentsOf, type UnpackedLists } from '../../wasm/lists.js';
import { firstElementsOf } from '../../wasm/nested-keys.js';
import type { Scratch } from '../../wasm/scratch.js';
import { Selection } from '../../wasm/selection.js';
import { packStructs } from '../../wasm/structs.js';
import { nullVector, readValue } from '../../wasm/values.js';
import { FlatVector } from '../../wasm/vector.js';
import { copyValidity, scatterVector, withoutNeedlessValidity } from '../../wasm/vector-operations.js';
import type { Conversion } from '../conversion.js';
import { describeValue } from '../describe.js';
import { checkKeys } from '../nested-conversion.js';
import { BETWEEN_NUMBERS } from '../number-conversion.js';
import { parseText, type Spelling } from '../text-conversion.js';
import { TEXT_TO_JSON } from './check.js';

/** How a file spells a value or, for a nested one, its elements, its fields or the values of its entries. */
export interface NestedSpelling extends Spelling {
  readonly parts?: readonly NestedSpelling[];
}

export interface JsonRules {
  /** Whether a part that does not convert becomes NULL. The value around it stays. */
  readonly orNull: boolean;
  /** The keys that keep an object from being a STRUCT, as assembly/json/children.ts has them. */
  readonly refusedKeys: number;
}

const KEY_FAULTS: Readonly<Record<number, string>> = {
  [UNKNOWN_KEY]: ': it has a key that is no field',
  [REPEATED_KEY]: ': it has a key twice',
  [MISSING_KEY]: ': it lacks a field',
};
const FAULT_BITS = 3;

const NUMBERS = (1 << JsonKind.String) - (1 << JsonKind.Unsigned);

function fail({ views, scratch }: JsonValues, row: number, type: SqlType, reason: string = ''): never {
  const value = describeValue(JSON_TYPE, readValue(scratch.heap, new FlatVector(JSON_TYPE, views, 0), row));
  throw new MorselError('CONVERSION', `Could not convert ${value} to ${typeText(type)}${reason}`);
}

/** Converts the values of these kinds by way of the type `via`, where their text would give another result. */
function convertVia(values: JsonValues, kinds: number, via: SqlType, target: FlatVector): void {
  if (!(values.seen & kinds)) return;
  const { count, scratch } = values;
  const { heap } = scratch;
  const chosen = values.only(kinds);
  const rows = scratch.allocate(count * 4);
  const rowCount = heap.kernels.keepRows(IS_FALSE | IS_TRUE, chosen.data, chosen.validity, 0, count, rows);
  const texts = chosen.select(new Selection(rows, rowCount, scratch)).flat();
  const { vector } = parseText(texts, rowCount, via, scratch, true);
  scatterVector(BETWEEN_NUMBERS.run(vector, target.type, true, rowCount, scratch).vector, rows, rowCount, target, heap);
}

function toScalars(values: JsonValues, type: SqlType, spelling: Spelling): FlatVector {
  if (isJson(type)) return values.json(NOT_NULL);
  const { vector } = parseText(values.text(), values.count, type, values.scratch, true, spelling);
  if (isInteger(type)) convertVia(values, 1 << JsonKind.Real, DOUBLE, vector);
  if (isBoolean(type) || isSinglePrecision(type)) convertVia(values, NUMBERS, DOUBLE, vector);
  if (isNumeric(type)) convertVia(values, 1 << JsonKind.Boolean, BOOLEAN, vector);
  return vector;
}

function toStructs(values: JsonValues, type: StructType, rules: JsonRules, { parts }: NestedSpelling): FlatVector {
  const { fields } = type;
  const { members, fault } = isTuple(type)
    ? { members: fields.map((_, index) => values.follow([{ index }])), fault: -1 }
    : values.members(
        fields.map(({ name }) => name),
        rules.refusedKeys,
      );
  if (fault >= 0) fail(values, fault >> FAULT_BITS, type, KEY_FAULTS[fault % 2 ** FAULT_BITS]);
  const converted = members.map((member, at) => fromJson(member, fields[at].type, rules, parts?.[at]));
  // In DuckDB, a value that is not an object still gives a struct, whose fields are NULL.
  const { validity } = values.only(rules.orNull ? NOT_NULL : isTuple(type) ? ARRAYS : OBJECTS);
  return packStructs(type, converted, validity, values.count, values.scratch);
}

/** Makes a row NULL if it has a key twice. */
function dropRepeats(keys: UnpackedLists, validity: Pointer, scratch: Scratch): void {
  const { isFirst, repeated } = firstElementsOf(keys, scratch);
  if (repeated < 0) return;
  const { heap } = scratch;
  const rows = parentsOf(keys, scratch).indices;
  for (let at = 0; at < keys.elementCount * 4; at += 4)
    if (!heap.get(isFirst.data + at)) heap.kernels.putBit(validity, heap.get(rows + at), 0);
}

function toMaps(values: JsonValues, type: ListType, rules: JsonRules, { parts }: NestedSpelling): FlatVector {
  const { scratch } = values;
  const children = values.children(OBJECTS);
  const [keyType, valueType] = entryTypesOf(type);
  const keys = fromJson(children.keys, keyType, { ...rules, orNull: false });
  const fields = [keys, fromJson(children.values, valueType, rules, parts?.[0])];
  const entries = { ...children, elements: packStructs(type.element, fields, 0, children.elementCount, scratch) };
  const validity = copyValidity(values.only(OBJECTS).validity, values.count, scratch);
  if (rules.orNull) dropRepeats({ ...children, elements: keys }, validity, scratch);
  else checkKeys(entries, scratch);
  return packLists(type, entries, validity, scratch);
}

function toLists(values: JsonValues, type: ListType, rules: JsonRules, { parts }: NestedSpelling): FlatVector {
  const { count, scratch } = values;
  const children = values.children(ARRAYS);
  const validity = copyValidity(values.only(ARRAYS).validity, count, scratch);
  if (type.size) scratch.heap.kernels.checkLengths(children.offsets, validity, true, count, type.size);
  const elements = fromJson(children.values, type.element, rules, parts?.[0]);
  return packLists(type, { ...children, elements }, validity, scratch);
}

/** A `null` becomes NULL, whatever the type. */
export function fromJson(
  values: JsonValues,
  type: SqlType,
  rules: JsonRules,
  spelling: NestedSpelling = {},
): FlatVector {
  const { count, scratch } = values;
  const { heap } = scratch;
  if (count === 0) return new FlatVector(type, values.views, 0);
  if (isNullType(type)) return nullVector(scratch, type, count).flat();
  const vector = isStruct(type)
    ? toStructs(values, type, rules, spelling)
    : isNested(type)
      ? (isMap(type) ? toMaps : toLists)(values, type, rules, spelling)
      : toScalars(values, type, spelling);
  if (!rules.orNull && vector.validity) {
    const { validity } = values.only(NOT_NULL);
    const lost = heap.kernels.findChanged(scratch.allocateZeroed(count * 4), validity, vector.validity, count);
    if (lost >= 0) fail(values, lost, type);
  }
  return withoutNeedlessValidity(vector, count, heap);
}

export const castFromJson: Conversion['run'] = (source, type, orNull, count, scratch) => {
  const rules = { orNull, refusedKeys: orNull ? 0 : UNKNOWN_KEY | REPEATED_KEY | MISSING_KEY };
  return { vector: fromJson(JsonValues.at(source, 0, count, scratch), type, rules), failedRow: -1 };
};

export const castToJsonList: Conversion['run'] = (source, type, orNull, count, scratch) => {
  const checked = TEXT_TO_JSON.run(source, JSON_TYPE, orNull, count, scratch);
  if (checked.failedRow >= 0) return checked;
  const values = JsonValues.at(checked.vector, 0, count, scratch);
  const children = values.children(ARRAYS);
  const { validity } = values.only(ARRAYS);
  const differs = scratch.allocateZeroed(count * 4);
  return {
    vector: packLists(type, { ...children, elements: children.values.json() }, validity, scratch),
    failedRow: orNull ? -1 : scratch.heap.kernels.findChanged(differs, source.validity, validity, count),
  };
};
