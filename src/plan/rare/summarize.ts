import type { Expression } from '../../sql/ast.js';
import { concreteType } from '../../types/nested-type.js';
import {
  BIGINT,
  decimal,
  isDateType,
  isNumeric,
  isTimeOfDay,
  isTimestamp,
  type SqlType,
  typeText,
  VARCHAR,
} from '../../types/sql-type.js';
import type { Binder } from '../bind/binder.js';
import type { Relation } from '../bind/scope.js';
import { callOf, itemOf, referenceTo, selectFrom, textOf } from './steps.js';

/** A row of statistics for each column, from one pass over the rows. */
export function summarize(binder: Binder, source: Relation, at: number): Relation | undefined {
  const call = (name: string, ...args: Expression[]): Expression => callOf(name, args, at);
  const number = (text: string): Expression => ({ kind: 'number', text, at });
  const cast = (operand: Expression, type: SqlType): Expression => ({ kind: 'cast', operand, type, orNull: false, at });
  const rows = source.columns.map((column): Record<string, Expression> => {
    const { type } = binder.context.columns[column.id];
    const value = referenceTo(column, at);
    const text = (applies: boolean, name: string, ...args: Expression[]): Expression =>
      cast(applies ? call(name, value, ...args) : { kind: 'null', at }, VARCHAR);
    const hasMean = isNumeric(type) || isDateType(type) || isTimeOfDay(type) || isTimestamp(type);
    const nullShare = call(
      '/',
      call('-', call('count'), call('count', value)),
      call('nullif', call('count'), number('0')),
    );
    return {
      column_name: textOf(column.name, at),
      column_type: textOf(typeText(concreteType(type)), at),
      min: text(true, 'min'),
      max: text(true, 'max'),
      approx_unique: cast(call('approx_count_distinct', value), BIGINT),
      avg: text(hasMean, 'avg'),
      std: text(isNumeric(type), 'stddev'),
      q25: text(hasMean, 'quantile_disc', number('0.25')),
      q50: text(hasMean, 'quantile_disc', number('0.5')),
      q75: text(hasMean, 'quantile_disc', number('0.75')),
      count: call('count'),
      null_percentage: cast(call('*', nullShare, number('100')), decimal(9, 2)),
    };
  });
  const items = Object.keys(rows[0]).map((name) =>
    itemOf(
      call(
        'unnest',
        callOf(
          'list_value',
          rows.map((row) => row[name]),
          at,
        ),
      ),
      name,
    ),
  );
  return selectFrom(binder, source, { items, at });
}
