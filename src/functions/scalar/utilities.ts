import { castTo } from '../../expr/coercion.js';
import { caseWhen, coalesce, compare, conjunction, isNull, not } from '../../expr/conditions.js';
import { describeExpr } from '../../expr/describe.js';
import { constantExpr, type Expr, isRowIndependent } from '../../expr/expr.js';
import type { Invocation } from '../../expr/invocation.js';
import { quoted } from '../../sql/dialect-keywords.js';
import { MorselError } from '../../types/errors.js';
import { withPartTypes } from '../../types/nested-type.js';
import {
  BOOLEAN,
  isNested,
  isNullType,
  NULL_TYPE,
  partTypesOf,
  type SqlType,
  sameType,
  spellType,
  VARCHAR,
  widensTo,
} from '../../types/sql-type.js';
import { bitmapBytes } from '../../wasm/scratch.js';
import type { Doc } from '../entry.js';
import { doc } from '../entry.js';
import { call } from './call.js';
import { seeds } from './numbers/random.js';
import { refuse, runOnHost } from './on-host.js';
import type { Written } from './scalar-function.js';
import { always, LENIENT, type ScalarFunction, type ScalarParameter, scalar } from './scalar-function.js';

/** A test keeps it equal to that of package.json. */
const VERSION = '0.1.0';

const text = (value: string): Expr => constantExpr(value, VARCHAR);
const NULL = constantExpr(null, NULL_TYPE);

/** A volatile function that is called for what it does, and gives NULL. */
function effect(
  name: string,
  description: Doc,
  parameter: ScalarParameter,
  act: (value: never, call: Invocation) => void,
): ScalarFunction {
  const run = (call: Invocation): void => {
    runOnHost(call, (value) => {
      act(value, call);
      return 0;
    });
    call.validity = call.scratch.allocateZeroed(bitmapBytes(call.count));
  };
  return scalar(name, description, [{ parameters: [parameter], result: NULL_TYPE, run, canFail: always }], {
    isVolatile: true,
  });
}

function raise(message: string): never {
  throw new MorselError('CONVERSION', message);
}

function setSeed(seed: number, { scratch }: Invocation): void {
  seeds.set(scratch.heap, Math.abs(seed) <= 1 ? seed : refuse('the seed must be from -1 to 1'));
}

function bindAssertion([when, message = NULL]: readonly Expr[]): Expr {
  const problem = coalesce([call('||', [text('Assertion: '), message]), text('Assertion failed')]);
  return caseWhen([{ when, result: NULL }], call('error', [problem]));
}

function bindConstantOrNull([result, ...tested]: readonly Expr[]): Expr {
  return caseWhen([
    {
      when: conjunction(
        'and',
        tested.map((arg) => not(isNull(arg))),
      ),
      result,
    },
  ]);
}

/** Takes the branches from the map as it is written, so that conditions may repeat and only one result is computed. */
function bindSwitch(subject: Expr | undefined, [map, otherwise]: readonly Expr[]): Expr {
  const [keys, results] = (map.kind === 'cast' ? map.args[0] : map).args;
  if (keys?.kind !== 'pack' || results?.kind !== 'pack')
    throw new MorselError('BINDER', 'switch needs a map that is written out');
  const branches = keys.args.map((key, index) => ({
    when: subject ? compare('=', subject, key) : key,
    result: results.args[index],
  }));
  return caseWhen(branches, otherwise);
}

function widens(from: SqlType, to: SqlType): boolean {
  if (from.name !== to.name && !widensTo(from, to.name)) return false;
  const [parts, targets] = [partTypesOf(from), partTypesOf(to)];
  return (
    isNullType(from) || (parts.length === targets.length && parts.every((part, index) => widens(part, targets[index])))
  );
}

function replaced(type: SqlType, unwanted: SqlType, wanted: SqlType): SqlType {
  if (sameType(type, unwanted)) return wanted;
  return isNested(type)
    ? withPartTypes(
        type,
        partTypesOf(type).map((part) => replaced(part, unwanted, wanted)),
      )
    : type;
}

function bindCastToType([value, { type }]: readonly Expr[]): Expr {
  if (isNullType(type)) throw new MorselError('BINDER', 'The second argument of cast_to_type has no type');
  return castTo(value, type);
}

function bindAlias([value]: readonly Expr[], _: string, { names = [] }: Written): Expr {
  if (names[0] === undefined && !isRowIndependent(value))
    throw new MorselError('UNSUPPORTED', 'Not supported: alias of what is computed from columns');
  return text(names[0] ?? describeExpr(value, String));
}

function bindTypeOf([{ type }]: readonly Expr[]): Expr {
  return text(isNullType(type) ? '"NULL"' : spellType(type, quoted));
}

export const UTILITIES: readonly ScalarFunction[] = [
  scalar('typeof', doc('The name of the type.', 'typeof(1.5)'), [{ parameters: ['ANY'], result: bindTypeOf }], LENIENT),
  scalar(
    'switch',
    doc(
      '`CASE`, with its branches as a map. Without a first value, the keys are conditions.',
      "switch(2, MAP {1: 'one', 2: 'two'}, 'many')",
    ),
    [
      { parameters: ['MAP'], result: (args) => bindSwitch(undefined, args) },
      { parameters: ['ANY', 'MAP'], result: ([subject, ...rest]) => bindSwitch(subject, rest) },
      { parameters: ['MAP', 'ANY'], result: (args) => bindSwitch(undefined, args) },
      { parameters: ['ANY', 'MAP', 'ANY'], result: ([subject, ...rest]) => bindSwitch(subject, rest) },
    ],
    LENIENT,
  ),
  scalar('constant_or_null', doc('The first argument, or NULL if any other is.', 'constant_or_null(1, 2, NULL)'), [
    { parameters: ['ANY', 'ANY'], isVariadic: true, result: bindConstantOrNull },
  ]),
  effect(
    'error',
    doc('Fails with this message, and the code `CONVERSION`.', "if(1 < 2, 'fine', error('too many'))"),
    'VARCHAR',
    raise,
  ),
  scalar(
    'assert_true',
    doc('NULL if the condition is true. Otherwise it fails, with the message if there is one.', 'assert_true(1 < 2)'),
    [
      { parameters: ['BOOLEAN'], result: bindAssertion },
      { parameters: ['BOOLEAN', 'ANY'], result: bindAssertion },
    ],
    LENIENT,
  ),
  {
    affectsAll: true,
    ...effect(
      'setseed',
      doc('Makes `random` repeatable on one thread, from a seed between -1 and 1.', 'setseed(0.5)'),
      'DOUBLE',
      setSeed,
    ),
  },
  scalar(
    'can_cast_implicitly',
    doc('Whether the type of the first widens to that of the second.', 'can_cast_implicitly(1, 2.5)'),
    [{ parameters: ['ANY', 'ANY'], result: ([from, to]) => constantExpr(Number(widens(from.type, to.type)), BOOLEAN) }],
    LENIENT,
  ),
  scalar(
    'cast_to_type',
    doc('The first, cast to the type of the second.', "cast_to_type('42', NULL::DOUBLE)"),
    [{ parameters: ['ANY', 'ANY'], result: bindCastToType }],
    LENIENT,
  ),
  scalar(
    'replace_type',
    doc(
      'Casts those parts of the first that have the type of the second to the type of the third.',
      'replace_type([1, 2], NULL::INTEGER, NULL::DOUBLE)',
    ),
    [
      {
        parameters: ['ANY', 'ANY', 'ANY'],
        result: ([value, from, to]) => castTo(value, replaced(value.type, from.type, to.type)),
      },
    ],
    LENIENT,
  ),
  scalar(
    'alias',
    doc(
      'The name of a column or a field, or the text of a constant. `AS` does not change it.',
      '(SELECT alias(price) FROM (SELECT 1 AS price))',
    ),
    [{ parameters: ['ANY'], result: bindAlias }],
    { ...LENIENT, takesNames: true },
  ),
  scalar('version', doc('The version of morseldb, after a `v`.', 'left(version(), 1)'), [
    { parameters: [], result: () => text(`v${VERSION}`) },
  ]),
];
