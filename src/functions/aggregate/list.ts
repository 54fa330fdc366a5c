import { exprKey } from '../../expr/expr-key.js';
import { listOf } from '../../types/nested-type.js';
import { BIGINT, BLOB, hasDistinctEquals, INTEGER, isNested, type SqlType, widthOf } from '../../types/sql-type.js';
import type { Steps } from '../../types/steps.js';
import { sortedByKeys } from '../../wasm/list-order.js';
import { FlatVector, type Vector } from '../../wasm/vector.js';
import { copyValidity, withoutNeedlessValidity } from '../../wasm/vector-operations.js';
import { doc } from '../entry.js';
import { withoutRepeats } from '../scalar/nested/sets.js';
import { sortedList } from '../scalar/nested/sorting.js';
import type { AggregateFunction, AggregateOverload } from './aggregate-function.js';
import { aggregate, internalAggregate } from './aggregate-function.js';
import { ANY } from './parameters.js';
import { readRecords } from './records.js';
import type { Reading, Update } from './state.js';
import { appendElements, listing, ownedByStates } from './value-lists.js';

/** A record is a value and its tag, in whole words. */
function recordBytesOf(type: SqlType): number {
  return (widthOf(type) & ~7) + 8;
}

const TAGGED_VALUES = listing((update: Update, vector: Vector, gates: Vector): void => {
  const { heap, scratch, count, morsel } = update;
  const { type, data, validity } = ownedByStates(update, vector);
  const [width, stride] = [widthOf(type), recordBytesOf(type)];
  const records = scratch.allocate(count * stride);
  heap.kernels.copyFields(width, data, width, count, records, stride);
  heap.kernels.writeTags(morsel, validity, count, records + width, stride);
  // Elements of these types are kept as they are.
  appendElements(update, new FlatVector(stride === 8 ? BIGINT : BLOB, records, gates.flat().validity), stride);
});

/** Drivers take morsels in any order, so the values are put back in that of the source. */
function readLists(reading: Reading): Steps {
  const { kernels, scratch, argument } = reading;
  const stride = recordBytesOf(argument);
  return readRecords(reading, stride, (records) => {
    const { address, elementCount } = records;
    const morsels = new FlatVector(INTEGER, scratch.allocate(elementCount * 4), 0);
    const values = new FlatVector(argument, records.field(0, argument).data, copyValidity(0, elementCount, scratch));
    const isMixed = kernels.readTags(address + widthOf(argument), stride, elementCount, morsels.data, values.validity);
    const lists = { ...records, elements: withoutNeedlessValidity(values, elementCount, scratch.heap) };
    return isMixed ? sortedByKeys(lists, morsels, {}, scratch) : lists;
  });
}

const UNORDERED: AggregateOverload = {
  parameters: [ANY],
  returns: listOf,
  state: { accumulator: () => TAGGED_VALUES, read: readLists },
  keepsNulls: true,
};

const expand: AggregateOverload['expand'] = (args, modifiers, aggregateOf) => {
  const { distinct, filter, orderBy: [key] = [] } = modifiers;
  // Sorting each list is cheaper than sorting all the rows.
  const sortsItself = key && exprKey(key.expr) === exprKey(args[0]) && (distinct || modifiers.orderBy?.length === 1);
  if (!sortsItself && !distinct) return undefined;
  const all = aggregateOf(
    sortsItself ? 'list in any order' : 'list by one driver',
    args,
    sortsItself ? { distinct, filter } : modifiers,
  );
  // A table of distinct values tells nested ones apart by their bytes.
  const list = distinct && hasDistinctEquals(args[0].type) && isNested(args[0].type) ? withoutRepeats(all) : all;
  return sortsItself ? sortedList(list, key) : list;
};

export const LIST_AGGREGATES: readonly AggregateFunction[] = [
  aggregate('list array_agg', doc('The values as a list, with NULLs.', 'list(s ORDER BY x DESC)'), [
    { ...UNORDERED, order: 'morsels', expand },
  ]),
  internalAggregate('list in any order', [UNORDERED]),
  // Tables of distinct values forget their morsels when they merge.
  internalAggregate('list by one driver', [{ ...UNORDERED, order: 'serial' }]),
];
