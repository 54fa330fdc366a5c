// Casts to nested types take the value apart, cast its parts, and put it together again. With `orNull` a part that does
// not convert becomes NULL, and the value around it stays.

import { MorselError } from '../types/errors.js';
import { entryTypesOf, fieldPosition, listOf, mapOf, withPartTypes } from '../types/nested-type.js';
import type { ListType, NestedType, SqlType, StructType } from '../types/sql-type.js';
import { isList, isMap, isTuple, isVariableList, partTypesOf, sameType, VARCHAR } from '../types/sql-type.js';
import { listsOfRows, packLists, type UnpackedLists, unpackLists } from '../wasm/lists.js';
import { firstElementsOf } from '../wasm/nested-keys.js';
import type { Scratch } from '../wasm/scratch.js';
import { fieldAt, packStructs, unpackStructs } from '../wasm/structs.js';
import { nullVector, readValue, vectorOf } from '../wasm/values.js';
import { ConstantVector, type FlatVector } from '../wasm/vector.js';
import { copyValidity } from '../wasm/vector-operations.js';
import { type Conversion, convert, ONLY_NULLS, relabel } from './conversion.js';
import { describeValue } from './describe.js';
import { parseText } from './text-conversion.js';

type Run = Conversion['run'];

/** For each field of `to`, the position of its source in `from`, or -1. Gives nothing if the two do not match. */
function sourcesOf(from: StructType, to: StructType): number[] | undefined {
  if (isTuple(from) || isTuple(to)) return from.fields.length === to.fields.length ? [...to.fields.keys()] : undefined;
  const sources = to.fields.map(({ name }) => fieldPosition(from, name));
  return sources.some((position) => position >= 0) || from.fields.length === 0 ? sources : undefined;
}

/** What a text is first split into, on its way to the type. */
export function withTextParts(type: NestedType): SqlType {
  if (isMap(type)) return mapOf(VARCHAR, VARCHAR);
  return isList(type)
    ? listOf(VARCHAR)
    : withPartTypes(
        type,
        partTypesOf(type).map(() => VARCHAR),
      );
}

/** Checks the keys among the entries of maps. */
export function checkKeys(entries: UnpackedLists, scratch: Scratch): void {
  const { elementCount } = entries;
  const keys = fieldAt(entries.elements, 0, elementCount, scratch);
  if (keys.validity) throw new MorselError('CONVERSION', 'A key of a MAP cannot be NULL');
  const { repeated } = firstElementsOf({ ...entries, elements: keys }, scratch);
  if (repeated < 0) return;
  const key = describeValue(keys.type, readValue(scratch.heap, keys, repeated));
  throw new MorselError('CONVERSION', `The keys of a MAP must differ, but ${key} is there twice`);
}

/** The conversions to nested types, which call `conversionOf` for their parts. */
export function nestedConversions(
  conversionOf: (from: SqlType, to: SqlType) => Conversion,
): Readonly<Record<'betweenLists' | 'betweenStructs' | 'structToMap' | 'fromText', Conversion>> {
  const cast = (source: FlatVector, type: SqlType, orNull: boolean, count: number, scratch: Scratch): FlatVector =>
    sameType(source.type, type) || count === 0
      ? relabel(source, type).vector
      : convert(conversionOf(source.type, type), source, type, orNull, count, scratch);

  const holds = (property: 'canFail' | 'canLose', from: SqlType, to: SqlType): boolean =>
    !sameType(from, to) && conversionOf(from, to)[property](from, to);

  const runLists: Run = (source, target, orNull, count, scratch) => {
    const [from, to] = [source.type, target] as ListType[];
    const checksSize = to.size !== undefined && to.size !== from.size;
    if (sameType(from.element, to.element) && !checksSize && !isMap(to)) return relabel(source, to);
    const { heap } = scratch;
    let { validity } = source;
    let lists = unpackLists(source, count, scratch);
    if (checksSize) {
      validity = copyValidity(validity, count, scratch);
      const failedRow = heap.kernels.checkLengths(lists.offsets, validity, orNull, count, to.size as number);
      if (failedRow >= 0) return { vector: source, failedRow };
    }
    lists = { ...lists, elements: cast(lists.elements, to.element, orNull, lists.elementCount, scratch) };
    if (isMap(to)) checkKeys(lists, scratch);
    return { vector: packLists(to, lists, validity, scratch), failedRow: -1 };
  };

  const runStructs: Run = (source, target, orNull, count, scratch) => {
    const [from, to] = [source.type, target] as StructType[];
    const sources = sourcesOf(from, to);
    if (!sources) return ONLY_NULLS.run(source, to, orNull, count, scratch);
    const fields = to.fields.map(({ type }, position) =>
      sources[position] < 0
        ? nullVector(scratch, type, count).flat()
        : cast(fieldAt(source, sources[position], count, scratch), type, orNull, count, scratch),
    );
    return { vector: packStructs(to, fields, source.validity, count, scratch), failedRow: -1 };
  };

  const runStructToMap: Run = (source, target, orNull, count, scratch) => {
    const [from, [, valueType]] = [source.type as StructType, entryTypesOf(target as ListType)];
    if (isTuple(from)) return ONLY_NULLS.run(source, target, orNull, count, scratch);
    const named = mapOf(VARCHAR, valueType);
    const entries = unpackStructs(source, count, scratch).map((field, position) => {
      const key = new ConstantVector(vectorOf(scratch, VARCHAR, [from.fields[position].name]), count, scratch).flat();
      return packStructs(named.element, [key, cast(field, valueType, orNull, count, scratch)], 0, count, scratch);
    });
    const maps = packLists(named, listsOfRows(named.element, entries, count, scratch), source.validity, scratch);
    return { vector: cast(maps, target, orNull, count, scratch), failedRow: -1 };
  };

  const runFromText: Run = (source, target, orNull, count, scratch) => {
    const type = target as NestedType;
    const ofTexts = withTextParts(type);
    const split = parseText(source, count, ofTexts, scratch, orNull);
    return split.failedRow >= 0 ? split : conversionOf(ofTexts, type).run(split.vector, type, orNull, count, scratch);
  };

  const inLists = (property: 'canFail' | 'canLose', from: SqlType, to: SqlType): boolean =>
    holds(property, (from as ListType).element, (to as ListType).element);
  const inStructs = (property: 'canFail' | 'canLose', from: StructType, to: StructType): boolean | undefined =>
    sourcesOf(from, to)?.some(
      (at, position) => at >= 0 && holds(property, from.fields[at].type, to.fields[position].type),
    );

  return {
    betweenLists: {
      canFail: (from, to) => !isVariableList(to) || inLists('canFail', from, to),
      canLose: (from, to) => inLists('canLose', from, to),
      failure: 'the number of elements differs',
      run: runLists,
    },
    betweenStructs: {
      canFail: (from, to) => inStructs('canFail', from as StructType, to as StructType) ?? true,
      canLose(from: StructType, to: StructType): boolean {
        const keptCount = sourcesOf(from, to)?.filter((position) => position >= 0).length ?? Infinity;
        return keptCount < from.fields.length || inStructs('canLose', from, to) === true;
      },
      failure: 'the fields do not match',
      run: runStructs,
    },
    structToMap: {
      canFail: () => true,
      canLose: (from, to) => partTypesOf(from).some((type) => holds('canLose', type, entryTypesOf(to as ListType)[1])),
      run: runStructToMap,
    },
    fromText: {
      canFail: () => true,
      canLose: (_, to) => holds('canLose', withTextParts(to as NestedType), to),
      run: runFromText,
    },
  };
}
