import { FillColumnLayout as Column, RowPlaceLayout } from '../../bindings/generated.js';
import type { Expr } from '../../expr/expr.js';
import { MorselError } from '../../types/errors.js';
import {
  isAnyTimestamp,
  isDateType,
  isDecimal,
  isFloating,
  isInteger,
  isNumeric,
  isSinglePrecision,
  isTimeOfDay,
  isUhugeint,
  isUnsigned,
  physicalOf,
  type SqlType,
  traitsOf,
  typeText,
  widthOf,
} from '../../types/sql-type.js';
import type { Steps } from '../../types/steps.js';
import type { Pointer } from '../../wasm/heap.js';
import { bitmapBytes } from '../../wasm/scratch.js';
import { FlatVector } from '../../wasm/vector.js';
import { doc } from '../entry.js';
import { indexValues, ROWS_PER_STEP } from './navigation.js';
import type { WindowCall } from './window-call.js';
import { type WindowFunction, windowFunction } from './window-function.js';
import { type Batch, sharedColumn, type WindowEvaluator } from './window-rows.js';

const MICROSECONDS_PER_DAY = 86_400_000_000;

/** The magnitude of the type's infinities, as it holds them. */
function infinityOf(type: SqlType): number {
  return isDateType(type) ? 2 ** 31 - 1 : isAnyTimestamp(type) ? 2 ** 63 : Infinity;
}

/** The least and the greatest double that is a finite value of the type. */
function boundsOf(type: SqlType): readonly [number, number] {
  if (isFloating(type)) return [-Infinity, Infinity];
  if (isTimeOfDay(type)) return [0, MICROSECONDS_PER_DAY];
  const { bits = 0 } = traitsOf(type);
  const end = isDecimal(type) ? 10 ** type.precision : isInteger(type) ? 2 ** (bits - 1) : infinityOf(type);
  const greatest = Math.min(end - 1, end * (1 - Number.EPSILON));
  return [isUnsigned(type) ? 0 : isInteger(type) ? -end : -greatest, greatest];
}

function operandsOf({ operand, order = [] }: WindowCall): readonly Expr[] {
  return [operand as Expr, ...order.map(({ expr }) => expr)];
}

function check(call: WindowCall): void {
  if (call.order?.length !== 1) throw new MorselError('BINDER', 'fill needs exactly one ORDER BY expression');
  if (call.ignoresNulls !== undefined)
    throw new MorselError('BINDER', 'fill does not take IGNORE NULLS or RESPECT NULLS');
  for (const { type } of operandsOf(call)) {
    if (isUhugeint(type)) throw new MorselError('UNSUPPORTED', 'Not supported: fill with a UHUGEINT.');
    if (![isNumeric, isDateType, isTimeOfDay, isAnyTimestamp].some((isOfKind) => isOfKind(type)))
      throw new MorselError(
        'BINDER',
        `fill needs a value and an order that are numbers or times, not ${typeText(type)}`,
      );
  }
}

function fillColumnOf(batch: Batch, expr: Expr): Pointer {
  const { heap, arena } = batch;
  const { type, data, validity } = sharedColumn(batch, expr);
  const column = heap.allocate(arena, Column.byteLength);
  heap.f64[(column + Column.limit) >>> 3] = infinityOf(type);
  heap.set(column + Column.values, data);
  heap.set(column + Column.validity, validity);
  heap.set(column + Column.physical, physicalOf(type));
  return column;
}

interface Anchors {
  readonly columns: readonly [Pointer, Pointer];
  readonly index: readonly [Pointer, Pointer];
}

function* findAnchors(batch: Batch, call: WindowCall): Steps<Anchors> {
  const { rowCount } = batch.rows;
  const [values, axis] = operandsOf(call).map((expr) => fillColumnOf(batch, expr));
  const bitmap = batch.heap.allocate(batch.arena, bitmapBytes(rowCount));
  for (let first = 0; first < rowCount; first += ROWS_PER_STEP, yield)
    batch.heap.kernels.markAnchors(values, axis, first, Math.min(ROWS_PER_STEP, rowCount - first), bitmap);
  return { columns: [values, axis], index: yield* indexValues(batch, bitmap) };
}

function start(call: WindowCall): WindowEvaluator {
  const { type } = call;
  const width = widthOf(type);
  let anchors: Anchors | undefined;
  return function* ({ batch, places, count, scratch }) {
    const { heap } = batch;
    anchors ??= yield* findAnchors(batch, call);
    const out = new FlatVector(type, scratch.allocate(count * width), scratch.allocateBitmap(count));
    const firstRow = heap.get(places + RowPlaceLayout.row);
    heap.copy(out.data, sharedColumn(batch, call.operand as Expr).data + firstRow * width, count * width);
    const format = [...boundsOf(type), isSinglePrecision(type)] as const;
    heap.kernels.fillGaps(...anchors.columns, places, ...anchors.index, ...format, count, out.data, out.validity);
    return out;
  };
}

export const FILL: WindowFunction = windowFunction(
  'fill',
  doc('The value or, for a NULL, the one on the line through its nearest two neighbours.', 'fill(y) OVER (ORDER BY x)'),
  { overloads: [{ parameters: ['ANY'] }], listed: 'expr ANY', ownOrder: 'axis', check, start },
);
