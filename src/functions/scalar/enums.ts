import { castTo } from '../../expr/coercion.js';
import { callExpr, constantExpr, type Expr } from '../../expr/expr.js';
import { MorselError } from '../../types/errors.js';
import { listOf } from '../../types/nested-type.js';
import {
  BIGINT,
  type EnumType,
  INTEGER,
  isEnum,
  isNullType,
  type SqlType,
  sameType,
  VARCHAR,
} from '../../types/sql-type.js';
import type { Value } from '../../types/value.js';
import { doc } from '../entry.js';
import { call } from './call.js';
import { LENIENT, type ScalarFunction, type ScalarOverload, scalar } from './scalar-function.js';

const LABELS = listOf(VARCHAR);
const MOOD = "ENUM('sad', 'ok', 'happy')";

/** The one ENUM that the arguments have. Some may be a bare NULL. */
function enumTypeOf(args: readonly Expr[], name: string): EnumType {
  const [type, ...others] = args.map((arg) => arg.type).filter((each) => !isNullType(each));
  if (type && isEnum(type) && others.every((other) => sameType(other, type))) return type;
  throw new MorselError('BINDER', `${name} takes values of one ENUM`);
}

/** The overloads of a function whose result depends only on its argument's ENUM type. */
function ofType(result: SqlType, pick: (labels: readonly string[]) => Value | undefined): ScalarOverload[] {
  return [
    { parameters: ['ANY'], result: (args, name) => constantExpr(pick(enumTypeOf(args, name).labels) ?? null, result) },
  ];
}

function bindCode(args: readonly Expr[], name: string): Expr {
  const { length } = enumTypeOf(args, name).labels;
  const narrowest = length < 2 ** 8 ? 'UTINYINT' : length < 2 ** 16 ? 'USMALLINT' : 'UINTEGER';
  return castTo(callExpr(name, INTEGER, args), { name: narrowest });
}

function bindBoundary(args: readonly Expr[], name: string): Expr {
  const type = enumTypeOf(args, name);
  const ends = [0, type.labels.length - 1].map((otherwise, position) => {
    const codes = [callExpr('enum_code', INTEGER, [castTo(args[position], type)]), constantExpr(otherwise, INTEGER)];
    return call('+', [{ kind: 'coalesce', type: INTEGER, args: codes }, constantExpr(1n, BIGINT)]);
  });
  return call('list_slice', [constantExpr(type.labels, LABELS), ...ends]);
}

export const ENUM_FUNCTIONS: readonly ScalarFunction[] = [
  scalar('enum_code', doc('The position of its label, from 0.', `enum_code('ok'::${MOOD})`), [
    { parameters: ['ANY'], result: bindCode, run: (invocation) => invocation.give(invocation.args[0]) },
  ]),
  scalar(
    'enum_first',
    doc("The first label of the value's type.", `enum_first(NULL::${MOOD})`),
    ofType(VARCHAR, (labels) => labels[0]),
    LENIENT,
  ),
  scalar(
    'enum_last',
    doc("The last label of the value's type.", `enum_last(NULL::${MOOD})`),
    ofType(VARCHAR, (labels) => labels.at(-1)),
    LENIENT,
  ),
  scalar(
    'enum_range',
    doc("All the labels of the value's type.", `enum_range(NULL::${MOOD})`),
    ofType(LABELS, (labels) => labels),
    LENIENT,
  ),
  scalar(
    'enum_range_boundary',
    doc(
      'The labels from one value to another. A NULL leaves that end open.',
      `enum_range_boundary('ok'::${MOOD}, NULL)`,
    ),
    [{ parameters: ['ANY', 'ANY'], result: bindBoundary }],
    LENIENT,
  ),
];
