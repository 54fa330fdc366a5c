// Runs any aggregate with each list as a group.

import { ESTIMATE_WORK_BYTES } from '../../../bindings/generated.js';
import { caseWhen, coalesce, compare, unlessNull } from '../../../expr/conditions.js';
import type { Evaluator } from '../../../expr/evaluator.js';
import { columnExpr, columnsOf, constantExpr, type Expr } from '../../../expr/expr.js';
import type { Invocation } from '../../../expr/invocation.js';
import { asList, elementTypeOf, tupleExpr } from '../../../expr/nested.js';
import { MorselError } from '../../../types/errors.js';
import { BIGINT, isNullType, NULL_TYPE, VARCHAR } from '../../../types/sql-type.js';
import { MAX_CHUNK_ROWS } from '../../../wasm/chunk.js';
import type { Pointer } from '../../../wasm/heap.js';
import { parentsOf, type UnpackedLists, unpackLists } from '../../../wasm/lists.js';
import { firstElementsOf } from '../../../wasm/nested-keys.js';
import type { Scratch } from '../../../wasm/scratch.js';
import { Selection } from '../../../wasm/selection.js';
import { unpackStructs } from '../../../wasm/structs.js';
import { readValue } from '../../../wasm/values.js';
import { FlatVector } from '../../../wasm/vector.js';
import { sliceOf, withoutNeedlessValidity } from '../../../wasm/vector-operations.js';
import type { AggregateCall } from '../../aggregate/aggregate-call.js';
import { aggregateExpr, aggregateOverloadOf } from '../../aggregate/bind-call.js';
import type { Accumulator, Update } from '../../aggregate/state.js';
import { VALUE_COUNT } from '../../aggregate/sums.js';
import { BUILT_INS } from '../../catalog.js';
import { type Doc, doc } from '../../entry.js';
import { whole } from '../../table/series.js';
import { call } from '../call.js';
import { hashesOf } from '../identifiers.js';
import { applyLambda, lambdaCall } from '../lambda.js';
import { always, internalScalar, LENIENT, type ScalarFunction, scalar } from '../scalar-function.js';
import { lambdaOf, once } from './compose.js';
import { joinedElements } from './lists.js';
import { lengthOf } from './reshaping.js';

const OVER_ELEMENTS = 'over elements';
const ESTIMATE = 'estimate of distinct elements';
const COUNT_BYTES = 8;

/** The aggregate's own arguments come from the lambda. All else that its call has goes along as arguments. */
function overElements(list: Expr, parameters: readonly number[], aggregate: AggregateCall): Expr {
  const { name, overload, option = constantExpr(null, NULL_TYPE), args, type } = aggregate;
  const own = [list, constantExpr(name, VARCHAR), whole(overload), whole(args.length), option];
  return lambdaCall(OVER_ELEMENTS, type, own, { parameters, body: args.length > 1 ? tupleExpr(args) : args[0] });
}

/** `others` are the aggregate's arguments after the element. */
export function aggregatedList(given: Expr, name: string, ...others: readonly Expr[]): Expr {
  const aggregate = BUILT_INS.find('aggregate', name);
  if (!aggregate) throw BUILT_INS.unknown(name, `Unknown aggregate "${name}"`, 'aggregate');
  if (isNullType(given.type)) return given;
  if (aggregate.overloads[0].repeats === 'sampled' && others.length === 0) return call(ESTIMATE, [asList(given)]);
  return once([asList(given)], (list) => {
    const { body } = lambdaOf([elementTypeOf(list)], (element) =>
      aggregateExpr(name, [element, ...others], { distinct: false }, (part) =>
        overElements(list, [...columnsOf(element)], part),
      ),
    );
    return body.kind === 'call' && body.name === OVER_ELEMENTS ? body : unlessNull(list, body);
  });
}

/** Picks for each element an address among `count` records of `stride` bytes. */
function addressesOf(records: Pointer, stride: number, count: number, rows: Selection): Pointer {
  const all = rows.scratch.allocate(count * 4);
  rows.scratch.heap.kernels.fillSteps(records, stride, count, all);
  return rows.pick(all, 4);
}

/** The scores that a `tallied` aggregate gets after its values. */
function scoresOf(lists: UnpackedLists, scratch: Scratch): FlatVector {
  const { elementCount } = lists;
  const firsts = new Selection(firstElementsOf(lists, scratch).firsts, elementCount, scratch);
  const tallies = addressesOf(scratch.allocateZeroed(elementCount * 8), 8, elementCount, firsts);
  const scores = scratch.allocate(elementCount * 8);
  scratch.heap.kernels.tallyRows(tallies, 0, elementCount, 0, scores);
  return new FlatVector(BIGINT, scores, 0);
}

/** A state for each list, after the count of its values. */
function statesOf(
  accumulator: Accumulator,
  vectors: readonly FlatVector[],
  parents: Selection,
  count: number,
): Pointer {
  const { scratch } = parents;
  const stride = COUNT_BYTES + accumulator.bytes;
  const records = scratch.allocateZeroed(count * stride);
  const groups = addressesOf(records, stride, count, parents);
  const owner = scratch.createArena();
  for (let first = 0; first < parents.count; first += MAX_CHUNK_ROWS) {
    const size = Math.min(MAX_CHUNK_ROWS, parents.count - first);
    const updateOf = (offset: number): Update => ({
      heap: scratch.heap,
      scratch,
      owner,
      groups: groups + first * 4,
      offset,
      count: size,
      morsel: 0,
    });
    const slices = vectors.map((vector) => sliceOf(vector, first));
    accumulator.update(updateOf(COUNT_BYTES), ...slices);
    if (accumulator.countOffset === undefined) VALUE_COUNT.update(updateOf(0), slices[0]);
  }
  return records;
}

function runOverElements(invocation: Invocation, body: Evaluator): void {
  const { kernels, expr, type, args, count, out, scratch } = invocation;
  const [name, overload, argumentCount, option] = args.slice(1, 5).map((arg) => readValue(scratch.heap, arg, 0));
  const lists = unpackLists(args[0], count, scratch);
  const parents = parentsOf(lists, scratch);
  const given = applyLambda(invocation, body, parents, [lists.elements]);
  const vectors = argumentCount === 1n ? [given] : unpackStructs(given, parents.count, scratch);
  const argument = vectors[0].type;
  const call: AggregateCall = {
    name: String(name),
    overload: Number(overload),
    args: vectors.map((vector, position) => columnExpr(position, vector.type)),
    distinct: false,
    type,
  };
  const { state, repeats, parameters } = aggregateOverloadOf(call);
  if (repeats === 'tallied') vectors.push(scoresOf({ ...lists, elements: vectors[0] }, scratch));
  const accumulator = state?.accumulator(argument, call) ?? { ...VALUE_COUNT, countOffset: 0 };
  const records = statesOf(accumulator, vectors, parents, count);
  const [states, stride] = [records + COUNT_BYTES, COUNT_BYTES + accumulator.bytes];
  const [counts, validity] = [scratch.allocate(count * 8), scratch.allocateBitmap(count)];
  const { countOffset } = accumulator;
  kernels.readCounts(countOffset === undefined ? records : states + countOffset, 0, stride, count, counts, validity);
  const optional = parameters.at(-1)?.isOption ? { call: { ...call, option: expr.args[4] }, option } : { call };
  for (const _ of state?.read({
    kernels,
    scratch,
    argument,
    states,
    stride,
    count,
    counts,
    out,
    validity,
    ...optional,
  }) ?? []);
  const result = state ? new FlatVector(type, out, validity) : new FlatVector(type, counts, args[0].validity);
  invocation.give(withoutNeedlessValidity(result, count, scratch.heap));
}

function runEstimate({ kernels, args: [lists], count, out, scratch }: Invocation): void {
  const { offsets, elements, elementCount } = unpackLists(lists, count, scratch);
  const hashes = hashesOf([elements], elementCount, scratch);
  const work = scratch.allocateZeroed(ESTIMATE_WORK_BYTES);
  kernels.estimateDistinctElements(offsets, hashes, elements.validity, count, work, out);
}

function bindNamed([list, name, ...others]: readonly Expr[], own: string): Expr {
  if (name.kind !== 'constant' || name.value === null)
    throw new MorselError('BINDER', `The aggregate of ${own} must be named by a constant`);
  return aggregatedList(list, String(name.value).toLowerCase(), ...others);
}

function bindJoin([given, separator = constantExpr(null, VARCHAR)]: readonly Expr[]): Expr {
  return once([asList(given, VARCHAR)], (list) => {
    const empty = { when: compare('=', lengthOf(list), whole(0)), result: constantExpr('', VARCHAR) };
    return caseWhen([empty], joinedElements(list, coalesce([separator, constantExpr(',', VARCHAR)])));
  });
}

const SHORT_FORM = 'list_';

/** The aggregates are parted by spaces. The example has the first. */
function shortForms(aggregates: string, doc: Doc): ScalarFunction {
  const result = ([list]: readonly Expr[], name: string): Expr => aggregatedList(list, name.slice(SHORT_FORM.length));
  return scalar(aggregates.replace(/\w+/g, `${SHORT_FORM}$&`), doc, [{ parameters: ['LIST'], result }]);
}

export const LIST_AGGREGATION: readonly ScalarFunction[] = [
  scalar(
    'list_aggregate list_aggr array_aggregate array_aggr aggregate',
    doc(
      "An aggregate of the elements, by its name. Further arguments are the aggregate's.",
      "list_aggregate([4, 5], 'string_agg', '-')",
    ),
    [{ parameters: ['LIST', 'VARCHAR'], isVariadic: true, result: bindNamed }],
    LENIENT,
  ),
  shortForms(
    'sum avg min max count product median mode first last any_value string_agg histogram approx_count_distinct ' +
      'bit_and bit_or bit_xor var_pop var_samp stddev_pop stddev_samp skewness kurtosis kurtosis_pop sem mad entropy',
    doc('`list_aggregate` with the aggregate that follows `list_`.', 'list_sum([1, 1, NULL, 4, 6])'),
  ),
  shortForms('bool_and bool_or', doc('The same, for BOOLEANs.', 'list_bool_and([true, NULL, false])')),
  scalar(
    'array_to_string array_to_string_comma_default',
    doc('The elements as text, without NULLs, joined by a separator or a comma.', "array_to_string([4, NULL, 5], '-')"),
    [
      { parameters: ['LIST', 'VARCHAR'], result: bindJoin },
      { parameters: ['LIST'], result: bindJoin },
    ],
    LENIENT,
  ),
  internalScalar(ESTIMATE, [{ parameters: ['LIST'], result: BIGINT, run: runEstimate }]),
  {
    ...internalScalar(OVER_ELEMENTS, [
      {
        parameters: ['LIST'],
        isVariadic: true,
        result: NULL_TYPE,
        start: (_, body) => (call) => runOverElements(call, body as Evaluator),
        canFail: always,
      },
    ]),
    isStrict: false,
  },
];
