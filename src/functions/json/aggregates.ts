// Each of these is `string_agg` of the rows' JSON, with brackets around it.

import { castTo } from '../../expr/coercion.js';
import { coalesce } from '../../expr/conditions.js';
import { constantExpr, type Expr } from '../../expr/expr.js';
import { BIGINT, JSON_TYPE, VARCHAR } from '../../types/sql-type.js';
import { type AggregateFunction, type AggregateOverload, aggregate } from '../aggregate/aggregate-function.js';
import { ANY } from '../aggregate/parameters.js';
import { doc } from '../entry.js';
import { call } from '../scalar/call.js';
import { objectExpr, toJsonExpr } from './creation.js';

function text(value: string): Expr {
  return constantExpr(value, VARCHAR);
}

function elementText([value]: readonly Expr[]): Expr {
  return coalesce([castTo(toJsonExpr(value), VARCHAR), text('null')]);
}

function memberText([key, value]: readonly Expr[]): Expr {
  const object = castTo(objectExpr([castTo(key, VARCHAR), value]), VARCHAR);
  return call('array_slice', [object, constantExpr(2n, BIGINT), constantExpr(-2n, BIGINT)]);
}

function joining(
  parameters: AggregateOverload['parameters'],
  [opener, closer]: string,
  itemOf: (args: readonly Expr[]) => Expr,
  finish: (json: Expr) => Expr = (json) => json,
): AggregateOverload[] {
  const expand: AggregateOverload['expand'] = (args, modifiers, aggregateOf) => {
    const items = aggregateOf('string_agg', [itemOf(args)], modifiers);
    return finish(castTo(call('||', [call('||', [text(opener), items]), text(closer)]), JSON_TYPE));
  };
  return [{ parameters, returns: JSON_TYPE, expand }];
}

function elementStructure(array: Expr): Expr {
  return call('json_extract', [call('json_structure', [array]), constantExpr(0n, BIGINT)]);
}

export const JSON_AGGREGATES: readonly AggregateFunction[] = [
  aggregate(
    'json_group_array',
    doc('The values as a JSON array, with NULLs.', 'json_group_array(x)'),
    joining([ANY], '[]', elementText),
  ),
  aggregate(
    'json_group_object',
    doc('The keys and values as a JSON object.', 'json_group_object(s, x)'),
    joining([ANY, ANY], '{}', memberText),
  ),
  aggregate(
    'json_group_structure',
    doc('The structure that the values have in common.', 'json_group_structure(x)'),
    joining([ANY], '[]', elementText, elementStructure),
  ),
];
