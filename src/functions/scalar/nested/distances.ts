// Lists and arrays of numbers as vectors in space.

import { VectorMeasure } from '../../../bindings/generated.js';
import { castTo } from '../../../expr/coercion.js';
import { conjunction, isNull, unlessNull } from '../../../expr/conditions.js';
import { callExpr, constantExpr, type Expr } from '../../../expr/expr.js';
import type { Invocation } from '../../../expr/invocation.js';
import { isTextLiteral } from '../../../expr/literals.js';
import { asList, elementTypeOf, packExpr } from '../../../expr/nested.js';
import { MorselError } from '../../../types/errors.js';
import { arrayOf } from '../../../types/nested-type.js';
import type { ListType, SqlType } from '../../../types/sql-type.js';
import {
  DOUBLE,
  FLOAT,
  isDoublePrecision,
  isFloating,
  isList,
  isNullType,
  isNumeric,
  isSinglePrecision,
  typeText,
} from '../../../types/sql-type.js';
import { readValue } from '../../../wasm/values.js';
import { type Doc, doc } from '../../entry.js';
import { whole } from '../../table/series.js';
import { call } from '../call.js';
import { always, internalScalar, type ScalarFunction, scalar } from '../scalar-function.js';
import { failingIf, once } from './compose.js';

const MEASURES = ['Distance', 'InnerProduct', 'CosineSimilarity'] as const;
type Measure = (typeof MEASURES)[number];

/** FLOAT if one has FLOATs and none has DOUBLEs, and otherwise DOUBLE. */
function numberTypeOf(vectors: readonly Expr[], name: string): SqlType {
  const typed = vectors.filter((vector) => !isTextLiteral(vector) && !isNullType(vector.type));
  const other = typed.find(({ type }) => !isList(type) || !(isNumeric(type.element) || isNullType(type.element)));
  if (other) throw new MorselError('BINDER', `${name} takes lists of numbers, and ${typeText(other.type)} is none`);
  const sizes = new Set(typed.flatMap(({ type }) => (type as ListType).size ?? []));
  if (sizes.size > 1) throw new MorselError('BINDER', `The arrays of ${name} must have the same size`);
  const elements = typed.map((vector) => elementTypeOf(vector));
  return elements.some(isSinglePrecision) && !elements.some(isDoublePrecision) ? FLOAT : DOUBLE;
}

function measuring(measure: Measure): ScalarFunction {
  const run = (call: Invocation): void => {
    const { kernels, args, count, out, scratch } = call;
    const validity = measure === 'CosineSimilarity' ? call.writableValidity() : call.validity;
    const row = kernels.measureVectors(VectorMeasure[measure], args[0].data, args[1].data, validity, count, out);
    if (row < 0) return;
    const [left, right] = args.map((arg) => (readValue(scratch.heap, arg, row) as readonly unknown[]).length);
    const problem = left === right ? 'cannot hold NULL' : `must have one length, but have ${left} and ${right}`;
    throw new MorselError('CONVERSION', `The vectors of a distance or a product ${problem}`);
  };
  return internalScalar(`vector ${measure}`, [{ parameters: ['LIST', 'LIST'], result: DOUBLE, run, canFail: always }]);
}

/** Sums are DOUBLEs, and a FLOAT is rounded once, at the end. The kernel reads lists of either as they are. */
function ofVectors(
  names: string,
  doc: Doc,
  measure: Measure,
  finish: (measured: Expr) => Expr = (measured) => measured,
): ScalarFunction {
  const result = (args: readonly Expr[], name: string): Expr => {
    const type = numberTypeOf(args, name);
    const lists = args.map((arg) => asList(arg, isList(arg.type) && isFloating(arg.type.element) ? undefined : type));
    const measured = finish(callExpr(`vector ${measure}`, DOUBLE, lists));
    return isSinglePrecision(type) ? callExpr('nearest float', FLOAT, [measured]) : measured;
  };
  return scalar(names, doc, [{ parameters: ['ANY', 'ANY'], result }]);
}

function fromOne(similarity: Expr): Expr {
  return call('-', [constantExpr(1, DOUBLE), similarity]);
}

function bindCrossProduct(args: readonly Expr[], name: string): Expr {
  const type = arrayOf(numberTypeOf(args, name), 3);
  return once(
    args.map((arg) => castTo(arg, type)),
    (...vectors) => {
      const [left, right] = vectors.map((vector) => [1, 2, 3].map((at) => call('list_extract', [vector, whole(at)])));
      const product = (first: number, second: number): Expr => call('*', [left[first % 3], right[second % 3]]);
      const parts = [1, 2, 3].map((next) => call('-', [product(next, next + 1), product(next + 1, next)]));
      const result = failingIf(
        conjunction('or', [...left, ...right].map(isNull)),
        'The vectors of a cross product cannot hold NULL',
        packExpr(type, parts),
      );
      return unlessNull(vectors[0], unlessNull(vectors[1], result));
    },
  );
}

export const DISTANCES: readonly ScalarFunction[] = [
  ofVectors(
    'list_distance array_distance',
    doc('The Euclidean distance of two vectors.', 'list_distance([1, 2]::DOUBLE[2], [4, 6]::DOUBLE[2])'),
    'Distance',
  ),
  ofVectors('<->', doc('`list_distance`.', '[1, 2] <-> [4, 6]'), 'Distance'),
  ofVectors(
    'list_inner_product list_dot_product array_inner_product array_dot_product',
    doc('The sum of the products of their elements.', 'list_inner_product([1, 2]::DOUBLE[2], [4, 6]::DOUBLE[2])'),
    'InnerProduct',
  ),
  ofVectors(
    'list_negative_inner_product list_negative_dot_product array_negative_inner_product array_negative_dot_product',
    doc('The inner product, negated.', 'list_negative_inner_product([1, 2]::DOUBLE[2], [4, 6]::DOUBLE[2])'),
    'InnerProduct',
    (product) => call('-', [product]),
  ),
  ofVectors(
    'list_cosine_similarity array_cosine_similarity',
    doc('The cosine of their angle.', 'list_cosine_similarity([1, 0]::DOUBLE[2], [3, 4]::DOUBLE[2])'),
    'CosineSimilarity',
  ),
  ofVectors(
    'list_cosine_distance array_cosine_distance',
    doc('1 less the cosine of their angle.', 'list_cosine_distance([1, 0]::DOUBLE[2], [3, 4]::DOUBLE[2])'),
    'CosineSimilarity',
    fromOne,
  ),
  ofVectors('<=>', doc('`list_cosine_distance`.', '[1, 0] <=> [3, 4]'), 'CosineSimilarity', fromOne),
  scalar(
    'array_cross_product',
    doc('The cross product of two vectors of three numbers.', 'array_cross_product([1, 0, 0], [0, 2, 0])'),
    [{ parameters: ['ANY', 'ANY'], result: bindCrossProduct }],
  ),
  ...MEASURES.map(measuring),
];
