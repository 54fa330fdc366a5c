// `min`, `max`, `arg_min` and `arg_max` with a count. Each group keeps a heap of that many rows.

import { MAX_BEST_ENTRIES, SUMMARY_ENTRY_BYTES, SUMMARY_KEY_BYTES } from '../../bindings/generated.js';
import { MorselError } from '../../types/errors.js';
import { listOf } from '../../types/nested-type.js';
import { BIGINT, BOOLEAN, isNumeric, physicalOf } from '../../types/sql-type.js';
import type { Steps } from '../../types/steps.js';
import type { Value } from '../../types/value.js';
import { sortedByKeys } from '../../wasm/list-order.js';
import { keepElements, positionsOf } from '../../wasm/lists.js';
import { vectorOf } from '../../wasm/values.js';
import { ConstantVector, FlatVector, type Vector } from '../../wasm/vector.js';
import { compareVectors } from '../../wasm/vector-operations.js';
import type { AggregateFunction, AggregateOverload, AggregateParameter } from './aggregate-function.js';
import { internalAggregate } from './aggregate-function.js';
import { ANY, castParameter, SORT_KEY } from './parameters.js';
import { readRecords, summarize } from './records.js';
import { commonValidity, type Reading, type Update } from './state.js';
import { listing } from './value-lists.js';

export const COUNT: AggregateParameter = castParameter({ text: 'BIGINT', accepts: isNumeric, isOption: true }, BIGINT);

function checkedCount(count: Value | undefined): number {
  if (Number(count) >= 1 && Number(count) <= MAX_BEST_ENTRIES) return Number(count);
  throw new MorselError(
    'CONVERSION',
    `The number of values to keep must be from 1 to ${MAX_BEST_ENTRIES}, and is ${count ?? 'NULL'}`,
  );
}

function nameOf(descending: boolean): string {
  return descending ? 'of greatest' : 'of least';
}

/** The count is an argument for the state, and an option for its reader. */
function best(descending: boolean): AggregateFunction {
  const accumulator = listing((update: Update, values: Vector, keys: Vector, counts: Vector): void => {
    const { heap, groups, offset, count } = update;
    const columns = [physicalOf(keys.type), keys.flat().data, physicalOf(values.type), values.flat().data] as const;
    const validity = commonValidity(update, values, keys);
    const rule = [descending ? -1 : 1, counts.flat().data] as const;
    summarize(update, (room, first) =>
      heap.kernels.keepBestEntries(groups, offset, ...columns, validity, ...rule, room, first, count),
    );
  });
  const read = (reading: Reading): Steps =>
    readRecords(reading, SUMMARY_ENTRY_BYTES, (records) => {
      const { scratch, call, option, argument } = reading;
      const lists = { ...records, elements: records.field(SUMMARY_KEY_BYTES, argument) };
      const sorted = sortedByKeys(lists, records.field(0, call.args[1].type), { descending }, scratch);
      const { elementCount } = sorted;
      const limits = new ConstantVector(
        vectorOf(scratch, BIGINT, [BigInt(checkedCount(option))]),
        elementCount,
        scratch,
      ).flat();
      const tests = new FlatVector(BOOLEAN, scratch.allocate(elementCount * 4), 0);
      compareVectors('<', positionsOf(sorted, 0, scratch), limits, elementCount, tests.data, scratch.heap);
      return keepElements(sorted, tests, scratch);
    });
  return internalAggregate(nameOf(descending), [
    {
      parameters: [ANY, SORT_KEY, { ...COUNT, isOption: false }, COUNT],
      returns: listOf,
      state: { accumulator: () => accumulator, read },
    },
  ]);
}

/** The overload that has a count after these parameters, of which the last is the key. */
export function withCount(parameters: readonly AggregateParameter[], descending: boolean): AggregateOverload {
  return {
    parameters: [...parameters, COUNT],
    expand(args, modifiers, aggregateOf) {
      const [key, count] = args.slice(-2);
      return aggregateOf(nameOf(descending), [args[0], key, count, count], modifiers);
    },
  };
}

export const BEST: readonly AggregateFunction[] = [best(false), best(true)];
