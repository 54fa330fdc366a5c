// Largest Triangle Three Buckets, which picks the points that keep the shape of a line.

import { castTo } from '../../expr/coercion.js';
import { conjunction, isNull, not } from '../../expr/conditions.js';
import { callExpr } from '../../expr/expr.js';
import { structExpr } from '../../expr/nested.js';
import { BIGINT, DOUBLE, isAnyTimestamp, isDateType, isFloating, isNumeric, TIMESTAMP } from '../../types/sql-type.js';
import type { FunctionEntry } from '../catalog.js';
import { doc } from '../entry.js';
import { failingOnHost, refuse } from '../scalar/on-host.js';
import { internalScalar } from '../scalar/scalar-function.js';
import { type AggregateOverload, aggregate } from './aggregate-function.js';
import { COUNT } from './best.js';
import { NUMBER } from './parameters.js';

type Point = readonly [x: number | bigint, y: number];

const DOWNSAMPLE = 'largest triangles';

/**
 * The first and the last point stay. Each bucket between them gives its point that is farthest from the line past the
 * bucket.
 */
function downsample(points: readonly Point[], wanted: bigint): readonly Point[] {
  const count = Number(wanted);
  if (count < 2) refuse('at least two points must stay');
  if (points.length <= count) return points;
  const startOf = (bucket: number): number => Math.floor(bucket * ((points.length - 2) / (count - 2))) + 1;
  const kept = [points[0]];
  for (let bucket = 0; bucket < count - 2; bucket++) {
    const [lastX, lastY] = kept[bucket];
    const next = points.slice(startOf(bucket + 1), startOf(bucket + 2));
    const toX = next.reduce((sum, [x]) => sum + (Number(x) - Number(lastX)), 0) / next.length;
    const toY = next.reduce((sum, [, y]) => sum + (y - lastY), 0) / next.length;
    const areaOf = ([x, y]: Point): number => Math.abs(toX * (y - lastY) - toY * (Number(x) - Number(lastX)));
    const candidates = points.slice(startOf(bucket), startOf(bucket + 1));
    kept.push(candidates.reduce((best, point) => (areaOf(point) > areaOf(best) ? point : best)));
  }
  return [...kept, points[points.length - 1]];
}

const expand: AggregateOverload['expand'] = ([x, y, count], modifiers, aggregateOf) => {
  const point = structExpr(
    [x, y].map((expr, axis) => ({
      name: 'xy'[axis],
      expr:
        isFloating(expr.type) || isAnyTimestamp(expr.type)
          ? expr
          : castTo(expr, isDateType(expr.type) ? TIMESTAMP : DOUBLE),
    })),
  );
  const tests = [...(modifiers.filter ? [modifiers.filter] : []), not(isNull(x)), not(isNull(y))];
  const points = aggregateOf('list', [point], { ...modifiers, filter: conjunction('and', tests) });
  return callExpr(DOWNSAMPLE, points.type, [points, castTo(count, BIGINT)]);
};

const ABSCISSA = {
  text: 'DOUBLE | TIMESTAMP',
  accepts: (type) => isNumeric(type) || isAnyTimestamp(type) || isDateType(type),
} satisfies AggregateOverload['parameters'][number];

export const DOWNSAMPLING: readonly FunctionEntry[] = [
  aggregate(
    'lttb',
    doc(
      'At most the given number of the points (x, y), which keep the shape of their line. They must come in the order of x.',
      'lttb(x, y, 2 ORDER BY x)',
    ),
    [{ parameters: [ABSCISSA, { ...NUMBER, text: 'DOUBLE' }, COUNT], expand }],
  ),
  internalScalar(DOWNSAMPLE, [failingOnHost(['LIST', 'BIGINT'], BIGINT, downsample)]),
];
