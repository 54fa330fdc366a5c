// The questions of lossless.ts, for types that may be nested.

import { entryTypesOf, fieldPosition, listOf, structOf, withPartTypes } from '../types/nested-type.js';
import {
  hasFieldNames,
  isJson,
  isMap,
  isNested,
  isStruct,
  isText,
  type NestedType,
  type SqlType,
  type StructType,
  sameType,
} from '../types/sql-type.js';
import { parentsOf, unpackLists } from '../wasm/lists.js';
import type { Scratch } from '../wasm/scratch.js';
import { fieldAt } from '../wasm/structs.js';
import type { FlatVector } from '../wasm/vector.js';
import { isNullAt } from '../wasm/vector-operations.js';
import { castVector } from './cast.js';
import { firstLoss, widerType } from './lossless.js';
import { withTextParts } from './nested-conversion.js';

/** A struct gets the fields of both. */
export function widerByParts(left: SqlType, right: SqlType): SqlType | undefined {
  if (!isNested(left) || !isNested(right) || sameType(left, right)) return widerType(left, right);
  if (hasFieldNames(left) && hasFieldNames(right)) {
    const fields = [...left.fields];
    for (const field of right.fields) {
      const at = fieldPosition(left, field.name);
      const type = at < 0 ? field.type : widerByParts(fields[at].type, field.type);
      if (!type) return undefined;
      if (at < 0) fields.push(field);
      else fields[at] = { ...fields[at], type };
    }
    return structOf(fields);
  }
  if (isStruct(left) || isStruct(right) || isMap(left) !== isMap(right)) return undefined;
  const element = widerByParts(left.element, right.element);
  return element && (left.size === right.size ? withPartTypes(left, [element]) : listOf(element));
}

/** Where a field of `from` goes in a cast. */
function targetOfField(from: StructType, position: number, to: NestedType): SqlType | undefined {
  if (!isStruct(to)) return isMap(to) ? entryTypesOf(to)[1] : undefined;
  const byName = hasFieldNames(from) && hasFieldNames(to);
  return to.fields[byName ? fieldPosition(to, from.fields[position].name) : position]?.type;
}

/**
 * The first row with a part that `type` does not hold exactly, or -1. A field that is dropped is a loss, and so is a
 * nested value that becomes text. Other parts are looked at only if their cast `matters`.
 */
export function firstLossByParts(
  values: FlatVector,
  type: SqlType | undefined,
  count: number,
  scratch: Scratch,
  matters: (from: SqlType, to: SqlType) => boolean = () => true,
): number {
  const from = values.type;
  if (count === 0 || (type && (sameType(from, type) || isJson(type)))) return -1;
  if (type && isText(from) && isNested(type))
    return firstLossByParts(
      castVector(values, withTextParts(type), true, count, scratch),
      type,
      count,
      scratch,
      matters,
    );
  if (type && !isNested(from)) return matters(from, type) ? firstLoss(values, type, count, scratch) : -1;
  if (!type || !isNested(type))
    return Array.from({ length: count }, (_, row) => isNullAt(values, row, scratch.heap)).indexOf(false);
  if (isStruct(from)) {
    const rows = from.fields.map((_, position) =>
      firstLossByParts(
        fieldAt(values, position, count, scratch),
        targetOfField(from, position, type),
        count,
        scratch,
        matters,
      ),
    );
    return rows.reduce((first, row) => (first < 0 || (row >= 0 && row < first) ? row : first), -1);
  }
  const lists = unpackLists(values, count, scratch);
  const at = firstLossByParts(
    lists.elements,
    isStruct(type) ? undefined : type.element,
    lists.elementCount,
    scratch,
    matters,
  );
  return at < 0 ? at : scratch.heap.get(parentsOf(lists, scratch).indices + at * 4);
}
