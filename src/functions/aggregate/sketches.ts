// Summaries that merge, under the names of DuckDB's extension datasketches, which Mosaic's pre-aggregator calls. Each is
// a struct, and is made of other aggregates and of functions of lists. They are not the extension's bytes.

import { castTo } from '../../expr/coercion.js';
import { caseWhen, compare, conjunction, isNull, not, unlessNull } from '../../expr/conditions.js';
import { constantExpr, type Expr } from '../../expr/expr.js';
import { fieldExpr, structExpr } from '../../expr/nested.js';
import { MorselError } from '../../types/errors.js';
import { BIGINT, DOUBLE, isInteger, isStruct } from '../../types/sql-type.js';
import { doc } from '../entry.js';
import { call } from '../scalar/call.js';
import { eachElement, elementsWhere, failingIf, once } from '../scalar/nested/compose.js';
import { type ScalarFunction, scalar } from '../scalar/scalar-function.js';
import { whole } from '../table/series.js';
import {
  type AggregateFunction,
  type AggregateOverload,
  type AggregateParameter,
  aggregate,
} from './aggregate-function.js';
import { ANY, NUMBER } from './parameters.js';

/** An aggregate of the rows that the sketch takes. */
type OfRows = (name: string, args: readonly Expr[], distinct?: boolean) => Expr;

/** A union of quantiles keeps this many times the values of a sketch, so that picking them adds little error. */
const UNION_FACTOR = 32;
/** The multiples of this ratio lie evenly between whole numbers, however few of them there are. */
const GOLDEN_RATIO = 0.6180339887498949;

function real(value: number): Expr {
  return constantExpr(value, DOUBLE);
}

function sketchWith(field: string): AggregateParameter {
  return {
    text: 'SKETCH',
    accepts: (type) => isStruct(type) && type.fields.length === 2 && type.fields[0].name === field,
  };
}

/** This sketch holds all the distinct `hashes`, as fractions, that are at most its `share`. */
const OF_HASHES = sketchWith('share');
/** This sketch holds `values` in order, each of which stands for an equal part of its `count`. */
const OF_VALUES = sketchWith('count');

function ofHashes(share: Expr, hashes: Expr): Expr {
  return structExpr([
    { name: 'share', expr: share },
    { name: 'hashes', expr: hashes },
  ]);
}

function ofValues(count: Expr, values: Expr): Expr {
  return structExpr([
    { name: 'count', expr: count },
    { name: 'values', expr: values },
  ]);
}

/** The first argument is a size within the bounds. Without rows the sketch is NULL. */
function sketching(
  parameter: AggregateParameter,
  [least, most]: readonly [number, number],
  build: (size: number, argument: Expr, ofRows: OfRows) => Expr,
): AggregateOverload {
  return {
    parameters: [{ text: 'INTEGER', accepts: isInteger }, parameter],
    expand([given, argument], { filter }, aggregateOf) {
      const size = given.kind === 'constant' ? Number(given.value) : Number.NaN;
      if (!(size >= least && size <= most))
        throw new MorselError('BINDER', `The size of this sketch must be a constant from ${least} to ${most}`);
      const isCounted = not(isNull(argument));
      const kept = filter ? conjunction('and', [filter, isCounted]) : isCounted;
      return build(size, argument, (name, args, distinct = false) =>
        aggregateOf(name, args, { distinct, filter: kept }),
      );
    },
  };
}

const LOG_SIZES = [4, 15] as const;
const SIZES = [8, 65_535] as const;

/** The least hashes. With twice as many as the size says, the error is about that of the extension. */
const LEAST_HASHES = sketching(ANY, LOG_SIZES, (logSize, value, ofRows) => {
  const size = whole(2 ** (logSize + 1));
  const hashes = ofRows('min', [call('/', [castTo(call('hash', [value]), DOUBLE), real(2 ** 64)]), size], true);
  return unlessNull(hashes, ofHashes(call('coalesce', [call('list_extract', [hashes, size]), real(1)]), hashes));
});

const UNITED_HASHES = sketching(OF_HASHES, LOG_SIZES, (_, sketch, ofRows) => {
  const share = ofRows('min', [fieldExpr(sketch, 0)]);
  const hashes = call('flatten', [ofRows('list', [fieldExpr(sketch, 1)])]);
  return unlessNull(
    share,
    ofHashes(share, call('list_distinct', [elementsWhere(hashes, (hash) => compare('<=', hash, share))])),
  );
});

/** Up to its size it has all the values, and beyond that the middle one of each equal part. */
const SPACED_VALUES = sketching(NUMBER, SIZES, (size, given, ofRows) => {
  const value = isInteger(given.type) ? given : castTo(given, DOUBLE);
  const all = ofRows('list', [value]);
  const sketch = once([call('list_sort', [all]), call('len', [all])], (sorted, count) => {
    const parts = call('least', [count, whole(size)]);
    const middleOf = (part: Expr): Expr => elementAt(sorted, call('/', [call('+', [part, real(0.5)]), parts]));
    return ofValues(count, eachElement(call('range', [parts]), middleOf));
  });
  return unlessNull(all, sketch);
});

/** The element that covers a place in the list, from 0 up to 1. */
function elementAt(list: Expr, place: Expr): Expr {
  const length = call('len', [list]);
  const position = call('+', [castTo(call('floor', [call('*', [place, length])]), BIGINT), whole(1)]);
  return call('list_extract', [list, call('least', [position, length])]);
}

/** Each sketch gives a value for every `stride` that it has counted. They start at different offsets, so their errors cancel. */
const UNITED_VALUES = sketching(OF_VALUES, SIZES, (size, sketch, ofRows) => {
  const total = ofRows('sum', [fieldExpr(sketch, 0)]);
  const stride = call('greatest', [call('/', [total, real(size * UNION_FACTOR)]), real(1)]);
  const picked = eachElement(ofRows('list', [sketch]), (part, position) => {
    const offset = call('%', [call('*', [position, real(GOLDEN_RATIO)]), real(1)]);
    return once([offset, call('/', [fieldExpr(part, 0), stride]), fieldExpr(part, 1)], (start, picks, values) =>
      eachElement(call('range', [castTo(call('ceil', [call('-', [picks, start])]), BIGINT)]), (pick) =>
        elementAt(values, call('/', [call('+', [pick, start]), picks])),
      ),
    );
  });
  return unlessNull(total, ofValues(total, call('list_sort', [call('flatten', [picked])])));
});

function checked(name: string, sketch: Expr, { accepts }: AggregateParameter): Expr {
  if (accepts(sketch.type)) return sketch;
  throw new MorselError('BINDER', `${name} takes a sketch of its own kind`);
}

function estimate([sketch]: readonly Expr[], name: string): Expr {
  checked(name, sketch, OF_HASHES);
  return once([sketch], (each) => call('/', [call('len', [fieldExpr(each, 1)]), fieldExpr(each, 0)]));
}

/** An inclusive rank counts the value itself among the values up to it. */
function quantile([sketch, rank, isInclusive]: readonly Expr[], name: string): Expr {
  return once([fieldExpr(checked(name, sketch, OF_VALUES), 1), rank], (values, fraction) => {
    const place = castTo(call('ceil', [call('*', [fraction, call('len', [values])])]), BIGINT);
    const inclusive = call('list_extract', [values, call('greatest', [place, whole(1)])]);
    const isValid = conjunction('and', [compare('>=', fraction, real(0)), compare('<=', fraction, real(1))]);
    const value = caseWhen([{ when: isInclusive, result: inclusive }], elementAt(values, fraction));
    return failingIf(not(isValid), 'The rank of a quantile must be from 0 to 1', unlessNull(fraction, value));
  });
}

export const SKETCHES: readonly AggregateFunction[] = [
  aggregate(
    'datasketch_cpc datasketch_hll',
    doc(
      'A [sketch](mosaic.md#sketches) of the distinct values, whose size is 2 to the given power.',
      'datasketch_cpc(11, s)',
    ),
    [LEAST_HASHES],
  ),
  aggregate(
    'datasketch_cpc_union datasketch_hll_union',
    doc('Such sketches as one.', 'datasketch_cpc_union(11, sketch)'),
    [UNITED_HASHES],
  ),
  aggregate(
    'datasketch_kll',
    doc(
      'A [sketch](mosaic.md#sketches) of the quantiles of numbers, or such sketches as one.',
      'datasketch_kll(200, y)',
    ),
    [SPACED_VALUES, UNITED_VALUES],
  ),
];

export const SKETCH_READERS: readonly ScalarFunction[] = [
  scalar(
    'datasketch_cpc_estimate datasketch_hll_estimate',
    doc('About how many distinct values a [sketch](mosaic.md#sketches) has seen.', 'datasketch_cpc_estimate(sketch)'),
    [{ parameters: ['STRUCT'], result: estimate }],
  ),
  scalar(
    'datasketch_kll_quantile',
    doc('The value at about this rank, which is inclusive or not.', 'datasketch_kll_quantile(sketch, 0.5, true)'),
    [{ parameters: ['STRUCT', 'DOUBLE', 'BOOLEAN'], result: quantile }],
  ),
];
