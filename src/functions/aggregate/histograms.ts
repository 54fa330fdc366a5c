// Aggregates that count how often each value occurs. Each group keeps a hash table.

import { SUMMARY_ENTRY_BYTES, SUMMARY_KEY_BYTES, TallyLayout } from '../../bindings/generated.js';
import { castVector } from '../../expr/cast.js';
import { castTo } from '../../expr/coercion.js';
import { type Expr, isRowIndependent } from '../../expr/expr.js';
import { asList, fieldExpr, tupleExpr } from '../../expr/nested.js';
import { mapOf } from '../../types/nested-type.js';
import { BIGINT, BOOLEAN, DOUBLE, isDecimal, isList, isText, type ListType, physicalOf } from '../../types/sql-type.js';
import type { Steps } from '../../types/steps.js';
import { sortedByKeys } from '../../wasm/list-order.js';
import { keepElements, type UnpackedLists } from '../../wasm/lists.js';
import { firstElementsOf } from '../../wasm/nested-keys.js';
import { packStructs } from '../../wasm/structs.js';
import type { FlatVector, Vector } from '../../wasm/vector.js';
import { hashVectors } from '../../wasm/vector-operations.js';
import { doc } from '../entry.js';
import { call } from '../scalar/call.js';
import { binnedCounts, binOf, sortedBounds } from '../scalar/nested/bins.js';
import { eachElement, UBIGINT } from '../scalar/nested/compose.js';
import { aggregatedList } from '../scalar/nested/list-aggregate.js';
import { sortedList } from '../scalar/nested/sorting.js';
import { whole } from '../table/series.js';
import type { AggregateFunction, AggregateOverload } from './aggregate-function.js';
import { aggregate } from './aggregate-function.js';
import { COUNT } from './best.js';
import { ANY } from './parameters.js';
import { readRecords, summarize } from './records.js';
import type { Reading, Update } from './state.js';
import { listing } from './value-lists.js';

const TALLIES = listing((update: Update, vector: Vector): void => {
  const { heap, scratch, groups, offset, count } = update;
  const values = vector.flat();
  const hashes = hashVectors([values], count, scratch.allocate(count * 4), heap);
  const source = [groups, offset, physicalOf(values.type), values.data, values.validity, hashes] as const;
  summarize(update, (room, first) => heap.kernels.tallyValues(...source, room, first, count));
});

/** A group has a table from each driver that saw it, so one value may have several entries. */
function readHistograms(reading: Reading): Steps {
  const { kernels, scratch, call, argument } = reading;
  return readRecords(reading, SUMMARY_ENTRY_BYTES, (records) => {
    const isUsed = records.field(SUMMARY_KEY_BYTES + TallyLayout.isUsed, BOOLEAN);
    const used = (elements: FlatVector): UnpackedLists => keepElements({ ...records, elements }, isUsed, scratch);
    const values = used(records.field(0, argument));
    const counts = used(records.field(SUMMARY_KEY_BYTES + TallyLayout.count, BIGINT));
    const { firsts, isFirst } = firstElementsOf(values, scratch);
    kernels.addToFirsts(firsts, counts.elementCount, counts.elements.data);
    const [keys, totals] = [values, counts].map((lists) => keepElements(lists, isFirst, scratch));
    const { element } = call.type as ListType;
    const numbers = castVector(totals.elements, UBIGINT, false, keys.elementCount, scratch);
    const elements = packStructs(element, [keys.elements, numbers], 0, keys.elementCount, scratch);
    return sortedByKeys({ ...keys, elements }, keys.elements, {}, scratch);
  });
}

const OF_VALUES: AggregateOverload = {
  parameters: [ANY],
  returns: (type) => mapOf(type, UBIGINT),
  state: { accumulator: () => TALLIES, read: readHistograms },
};

function binned(isExact: boolean): AggregateOverload {
  return {
    parameters: [ANY, { text: 'LIST', accepts: (type) => isList(type) || isText(type) }],
    expand([given, list], { distinct, filter }, aggregateOf) {
      const value = isDecimal(given.type) ? castTo(given, DOUBLE) : given;
      const bounds = sortedBounds(list, value.type);
      const keys = isRowIndependent(bounds) ? bounds : aggregateOf('any_value', [bounds], { distinct: false, filter });
      const counts = distinct
        ? aggregatedList(
            eachElement(aggregateOf('list', [value], { distinct, filter }), (each) => binOf(each, keys, isExact)),
            'histogram',
          )
        : aggregateOf('histogram', [binOf(value, bounds, isExact)], { distinct, filter });
      return binnedCounts(counts, keys);
    },
  };
}

/** The keys of the greatest counts. */
function mostFrequent(histogram: Expr, count: Expr): Expr {
  const ranked = eachElement(asList(histogram), (entry) =>
    tupleExpr([call('-', [castTo(fieldExpr(entry, 1), BIGINT)]), fieldExpr(entry, 0)]),
  );
  return eachElement(call('list_slice', [sortedList(ranked), whole(1), count]), (pair) => fieldExpr(pair, 1));
}

export const HISTOGRAMS: readonly AggregateFunction[] = [
  aggregate(
    'histogram',
    doc(
      'A map from each value to its count. With a list of upper bounds, from each bound to the count in its bin.',
      'histogram(s)',
    ),
    [OF_VALUES, binned(false)],
  ),
  aggregate(
    'histogram_exact',
    doc(
      'A map from each element of the list to the count of values that equal it.',
      'histogram_exact(x, [1, 2, 5, 6])',
    ),
    [binned(true)],
  ),
  aggregate('approx_top_k', doc('The given number of most frequent values. It is exact.', 'approx_top_k(s, 1)'), [
    {
      parameters: [ANY, COUNT],
      expand: ([value, count], modifiers, aggregateOf) =>
        mostFrequent(aggregateOf('histogram', [value], modifiers), castTo(count, BIGINT)),
    },
  ]),
];
