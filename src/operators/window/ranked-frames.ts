// The aggregates that a wavelet matrix answers. Any frame costs the logarithm of the batch's rows.

import { type Blend, KeyQueryLayout, RowKey, RowSpanLayout, StringViewLayout } from '../../bindings/generated.js';
import { constantValue } from '../../evaluation/evaluate.js';
import type { AggregateCall } from '../../functions/aggregate/aggregate-call.js';
import { type Fraction, quantilesOf } from '../../functions/aggregate/quantiles.js';
import type { Frames } from '../../functions/window/frames.js';
import { type Slice, sharedColumn } from '../../functions/window/window-rows.js';
import { physicalOf, widthOf } from '../../types/sql-type.js';
import type { Steps } from '../../types/steps.js';
import { FlatVector, type Vector } from '../../wasm/vector.js';
import { buildWaveletMatrix, type WaveletMatrix } from './wavelet-matrix.js';

export class QuantileFrames {
  private matrix?: WaveletMatrix;

  constructor(
    private readonly call: AggregateCall,
    private readonly blend: Blend,
  ) {}

  compute(slice: Slice, frames: Frames): Steps<Vector> {
    const { call, blend } = this;
    const { batch, count, scratch } = slice;
    const option = call.option && constantValue(call.option, batch.query);
    return quantilesOf({ call, option, count, scratch }, blend, (fraction) => this.find(slice, frames, fraction));
  }

  private *find(
    { batch, count, scratch }: Slice,
    { spans, pieceCount }: Frames,
    { numerator, unit, isDescending }: Fraction,
  ): Steps<FlatVector> {
    const { call, blend } = this;
    const { heap } = batch;
    const { kernels } = heap;
    const values = sharedColumn(batch, call.args[0]);
    this.matrix ??= yield* buildWaveletMatrix(batch, values, RowKey.Place);
    const { address, order } = this.matrix;

    const [from, to] = [0, 1].map(() => scratch.allocateZeroed(count * KeyQueryLayout.byteLength));
    const validity = scratch.allocateBitmap(count);
    const places = [from, to, scratch.allocate(count * 8), validity] as const;
    const isBetween = kernels.placeQuantiles(
      address,
      spans,
      pieceCount,
      count,
      numerator,
      unit,
      isDescending,
      blend,
      ...places,
    );
    for (const queries of isBetween ? [from, to] : [from]) {
      // A search narrows the spans that it is given.
      const spanBytes = pieceCount * count * RowSpanLayout.byteLength;
      const copy = scratch.allocate(spanBytes);
      heap.copy(copy, spans, spanBytes);
      kernels.selectRankedKeys(address, copy, pieceCount, count, queries);
    }

    const elements = scratch.allocate(2 * StringViewLayout.byteLength);
    const out = scratch.allocateZeroed(count * widthOf(values.type));
    kernels.writeQuantiles(physicalOf(values.type), values.data, order, ...places, count, unit, blend, elements, out);
    return new FlatVector(values.type, out, validity);
  }
}

/** Serves frames of one piece. */
export class DistinctCountFrames {
  private matrix?: WaveletMatrix;

  constructor(private readonly call: AggregateCall) {}

  *compute({ batch, count, scratch }: Slice, { spans }: Frames): Steps<Vector> {
    const { args, type } = this.call;
    this.matrix ??= yield* buildWaveletMatrix(batch, sharedColumn(batch, args[0]), RowKey.Predecessor);
    const out = scratch.allocate(count * widthOf(type));
    batch.heap.kernels.countDistinctInSpans(this.matrix.address, spans, count, out);
    return new FlatVector(type, out, 0);
  }
}
