import { MorselError } from '../../types/errors.js';
import { checkColumnCount } from '../../types/limits.js';
import { entryTypesOf, listOf, mapOf, structOf, tupleOf } from '../../types/nested-type.js';
import {
  BIGINT,
  BLOB,
  BOOLEAN,
  type DecimalType,
  DOUBLE,
  HUGEINT,
  hasFieldNames,
  INTEGER,
  isDecimal,
  isDoublePrecision,
  isInstant,
  isJson,
  isList,
  isMap,
  isPlainText,
  isTuple,
  JSON_TYPE,
  NULL_TYPE,
  type SqlType,
  type StructType,
  TIMESTAMP,
  UHUGEINT,
  VARCHAR,
} from '../../types/sql-type.js';
import { arrowVectorOf } from '../arrow/arrow-shapes.js';
import { numberTypeOf } from '../arrow/number-types.js';
import { classOf, flawOf, isBytes, POWERS_OF_TEN, typeOfBigint, WIDEST_INTEGER } from '../js-values.js';
import { containerOf, entriesOf, keysOf, PartCounter } from './containers.js';

// The kinds of value that a column holds, as bits.
const SMALL_INTEGER = 1;
const SAFE_INTEGER = 2;
const OTHER_NUMBER = 4;
const NARROW_BIGINT = 8;
const WIDE_BIGINT = 16;
const STRING = 32;
const TRUTH = 64;
const INSTANT = 128;
const BYTES = 256;
const CONTAINERS = { Array: 512, Object: 1024, Map: 2048 } as const;
const HUGE_BIGINT = 4096;
const UNSIGNED_BIGINT = 8192;
const NUMBER = SMALL_INTEGER | SAFE_INTEGER | OTHER_NUMBER;
const NUMERIC = NUMBER | NARROW_BIGINT | WIDE_BIGINT | HUGE_BIGINT | UNSIGNED_BIGINT;
const KEYED = CONTAINERS.Object | CONTAINERS.Map;
const NESTED = CONTAINERS.Array | KEYED;

/** A decimal of up to this many digits comes back from a double unchanged. */
const EXACT_DIGITS = 15;

/** Keys are data, and no names of fields, if there are very many, or if there are many and each object has few of them. */
const MAX_FIELDS = 1000;
const MAX_SPARSE_FIELDS = 32;
const MIN_FILLED_SHARE = 0.1;

/** How JavaScript values enter the engine. */
export interface Form {
  readonly type: SqlType;
  /** The type that they will be cast to. */
  readonly target?: SqlType;
  /** The forms of a struct's fields, or the one form of a list's elements or a map's entries. */
  readonly parts?: readonly Form[];
  /** Takes this part from a value: a field, or else all its elements. */
  readonly take?: (whole: never) => unknown;
}

/** One place in all the rows, such as a field of the elements of lists. Its values are visited, and never collected. */
interface Place {
  readonly path: string;
  /** Passes over null and undefined. */
  each(visit: (value: never, row: number) => void): void;
}

const AS_JSON: Form = { type: JSON_TYPE, target: JSON_TYPE };

function kindOf(value: unknown): number {
  if (typeof value === 'number') {
    if (!Number.isSafeInteger(value) || Object.is(value, -0)) return OTHER_NUMBER;
    return (value | 0) === value ? SMALL_INTEGER : SAFE_INTEGER;
  }
  if (typeof value === 'string') return STRING;
  if (typeof value === 'bigint') {
    const type = typeOfBigint(value);
    if (type === UHUGEINT) return UNSIGNED_BIGINT;
    return type === BIGINT ? NARROW_BIGINT : type === HUGEINT ? HUGE_BIGINT : WIDE_BIGINT;
  }
  if (typeof value === 'boolean') return TRUTH;
  const container = containerOf(value);
  return container ? CONTAINERS[container] : isBytes(value) ? BYTES : INSTANT;
}

function find(place: Place, test: (value: never) => unknown): { value: unknown; row: number } | undefined {
  let found: { value: unknown; row: number } | undefined;
  place.each((value, row) => {
    if (!found && test(value)) found = { value, row };
  });
  return found;
}

function fieldPlace(whole: Place, step: string, take: (whole: never) => unknown): Place {
  return {
    path: whole.path + step,
    each: (visit) =>
      whole.each((value, row) => {
        const part = take(value);
        if (part !== null && part !== undefined) visit(part as never, row);
      }),
  };
}

function elementPlace(whole: Place, take: (whole: never) => ArrayLike<unknown>): Place {
  return {
    path: `${whole.path}[]`,
    each: (visit) =>
      whole.each((value, row) => {
        const parts = take(value);
        for (let at = 0; at < parts.length; at++)
          if (parts[at] !== null && parts[at] !== undefined) visit(parts[at] as never, row);
      }),
  };
}

/** What every object inherits, such as `constructor`, is no field of it. */
function takerOf(key: string): (object: Record<string, unknown>) => unknown {
  if (key in Object.prototype) return (object) => (Object.hasOwn(object, key) ? object[key] : undefined);
  return (object) => object[key];
}

function isRoundedAsDouble(value: unknown): boolean {
  return typeof value === 'bigint' && BigInt(Number(value)) !== value;
}

/** Whether multiplying each value by the scale gives the very digits that JavaScript prints for it. */
function scalesExactly(place: Place, { precision, scale }: DecimalType): boolean {
  if (scale >= POWERS_OF_TEN.length) return false;
  const limit = POWERS_OF_TEN[Math.min(precision, EXACT_DIGITS)];
  return !find(place, (value: unknown) => {
    if (typeof value !== 'number') return true;
    const digits = Math.round(value * POWERS_OF_TEN[scale]);
    return !(Math.abs(digits) < limit && digits / POWERS_OF_TEN[scale] === value);
  });
}

function describe(value: unknown): string {
  const name = typeof value === 'object' ? classOf(value) : typeof value;
  return `${/^[AIO]/.test(name) ? 'an' : 'a'} ${name}`;
}

/** Finds the form of the values of one column, or of one parameter. */
export class Inference {
  /** How many parts the value of each row has, if any has some. */
  partCounts?: Uint32Array;
  private readonly counter = new PartCounter();
  private placeCount = 0;
  /** It is set once a place has values of several kinds, which no one type holds. The forms made after that mean nothing. */
  private mixError?: Error;

  /** A parameter is typed as a literal is: it can be an INTEGER, or a bare NULL. */
  constructor(
    private readonly values: readonly unknown[],
    private readonly nameRow: (row: number) => string,
    private readonly isParameter: boolean = false,
  ) {}

  /**
   * Where the values go into a `target` and no other type holds them all exactly, they enter as VARCHAR: text loses
   * nothing, and can be cast to every type.
   */
  formFor(target?: SqlType): Form {
    const form = this.commonForm(target);
    if (!form) throw this.mixError;
    return form;
  }

  /** Gives nothing for values of several kinds, which no one type holds. */
  commonForm(target?: SqlType): Form | undefined {
    this.mixError = undefined;
    const { values } = this;
    const each: Place['each'] = (visit) => {
      for (let row = 0; row < values.length; row++)
        if (values[row] !== null && values[row] !== undefined) visit(values[row] as never, row);
    };
    const form = this.formAt({ path: '', each }, target);
    return this.mixError ? undefined : form;
  }

  private blame({ path }: Place, row: number, problem: string): Error {
    return new MorselError('CONVERSION', `${this.nameRow(row)}${path && `, at ${path},`} ${problem}`);
  }

  private kindsAt(place: Place): number {
    let kinds = 0;
    place.each((value: object, row) => {
      const kind = kindOf(value);
      const flaw = !(kind & NESTED) && flawOf(value);
      if (flaw) throw this.blame(place, row, `is ${flaw}`);
      kinds |= kind;
      if (!(kind & NESTED) || place.path) return;
      const count = this.counter.count(value);
      if (count < 0) throw this.blame(place, row, 'is cyclic: it contains itself');
      this.partCounts ??= new Uint32Array(this.values.length);
      this.partCounts[row] = count;
    });
    return kinds;
  }

  private formAt(place: Place, target: SqlType | undefined): Form {
    if (this.mixError) return AS_JSON;
    checkColumnCount(this.placeCount++);
    const kinds = this.kindsAt(place);
    if (kinds === 0) return { type: target ?? (this.isParameter ? NULL_TYPE : VARCHAR) };
    // A string is the text of JSON, which the cast checks.
    if (target && isJson(target)) return { type: kinds & STRING ? VARCHAR : target, target };
    if (kinds === CONTAINERS.Array) return this.arraysAt(place, target);
    if (kinds === CONTAINERS.Object && !(target && isMap(target))) return this.objectsAt(place, target);
    if ((kinds & ~KEYED) === 0) return this.mapsAt(place, target);
    const type = kinds & NESTED ? undefined : this.flatTypeAt(place, kinds, target);
    if (type) return { type, target };
    this.mixError = this.blameMix(place, kinds);
    return AS_JSON;
  }

  private flatTypeAt(place: Place, kinds: number, target: SqlType | undefined): SqlType | undefined {
    if (target && isPlainText(target)) return VARCHAR;
    if (target && isDoublePrecision(target) && (kinds & ~NUMBER) === 0) return DOUBLE;
    // A cast from DOUBLE would bring in the binary fraction's own digits: 0.1 must stay 0.1 at any scale.
    if (target && isDecimal(target) && kinds & OTHER_NUMBER) return scalesExactly(place, target) ? target : VARCHAR;
    if (kinds === STRING) return VARCHAR;
    if (kinds === TRUTH) return BOOLEAN;
    if (kinds === INSTANT) return target && isInstant(target) ? target : TIMESTAMP;
    if (kinds === BYTES) return BLOB;
    if (kinds & ~NUMERIC || (kinds & OTHER_NUMBER && kinds & ~NUMBER && find(place, isRoundedAsDouble)))
      return target && VARCHAR;
    if (kinds & OTHER_NUMBER) return DOUBLE;
    if (kinds === SMALL_INTEGER && this.isParameter) return INTEGER;
    if (kinds & UNSIGNED_BIGINT) return find(place, (value: bigint) => value < 0) ? target && VARCHAR : UHUGEINT;
    if (kinds & HUGE_BIGINT) return HUGEINT;
    return kinds & WIDE_BIGINT ? WIDEST_INTEGER : BIGINT;
  }

  private blameMix(place: Place, kinds: number): Error {
    const first = find(place, () => true) as { value: unknown; row: number };
    const family = [NUMERIC, KEYED].find((bits) => bits & kindOf(first.value)) ?? kindOf(first.value);
    const odd = find(place, kinds & ~NUMERIC ? (value) => kindOf(value) & ~family : isRoundedAsDouble) ?? first;
    const other = odd.row === first.row ? 'another' : `row ${first.row + 1}`;
    const problem =
      kinds & ~NUMERIC
        ? `is ${describe(odd.value)}, but ${other} is ${describe(first.value)}`
        : 'is a bigint that would be rounded to the DOUBLE that other rows need';
    return this.blame(place, odd.row, `${problem}. Create the table first, to say which type is meant`);
  }

  private fieldAt(whole: Place, step: string, take: (whole: never) => unknown, target: SqlType | undefined): Form {
    return { ...this.formAt(fieldPlace(whole, step, take), target), take };
  }

  /** The fields of arrays, by position. */
  private positionsAt(place: Place, targets: readonly (SqlType | undefined)[]): Form[] {
    return targets.map((type, at) => this.fieldAt(place, `[${at}]`, (array: unknown[]) => array[at], type));
  }

  private arraysAt(place: Place, target: SqlType | undefined): Form {
    if (
      target !== undefined &&
      isTuple(target) &&
      !find(place, ({ length }: unknown[]) => length !== target.fields.length)
    ) {
      const parts = this.positionsAt(
        place,
        target.fields.map(({ type }) => type),
      );
      return { type: tupleOf(parts.map(({ type }) => type)), parts };
    }
    const first = find(place, () => true)?.value as object;
    const vector = ArrayBuffer.isView(first) && arrowVectorOf(first);
    const isTyped = vector && !target && !find(place, (array: object) => array.constructor !== first.constructor);
    const own = isTyped ? numberTypeOf(vector.type) : undefined;
    const take = (array: unknown[]): unknown[] => array;
    const element = own
      ? { type: own }
      : this.formAt(elementPlace(place, take), target && isList(target) ? target.element : undefined);
    return { type: listOf(element.type), parts: [{ ...element, take }] };
  }

  private mapsAt(place: Place, target: SqlType | undefined): Form {
    const nullKey = find(place, (map: object) => entriesOf(map).some(([key]) => key === null || key === undefined));
    if (nullKey) throw this.blame(place, nullKey.row, 'has a key that is null');
    const targets = target && isMap(target) ? entryTypesOf(target) : [undefined, undefined];
    const parts = this.positionsAt(elementPlace(place, entriesOf), targets);
    const type = mapOf(parts[0].type, parts[1].type);
    return { type, parts: [{ type: type.element, parts, take: entriesOf }] };
  }

  private objectsAt(place: Place, target: SqlType | undefined): Form {
    const keys = new Set<string>();
    let [objectCount, keyCount] = [0, 0];
    place.each((object: object) => {
      objectCount++;
      for (const key of keysOf(object)) {
        keyCount++;
        if (keys.size <= MAX_FIELDS || target) keys.add(key);
      }
    });
    if (target && hasFieldNames(target)) return this.structsAt(place, keys, target);
    const names = new Set([...keys].map((key) => key.toLowerCase()));
    const isSparse = keys.size > MAX_SPARSE_FIELDS && keyCount < keys.size * objectCount * MIN_FILLED_SHARE;
    if (keys.size <= MAX_FIELDS && !isSparse && names.size === keys.size && !names.has(''))
      return this.structsAt(place, keys, structOf([]));
    const asMaps = this.mapsAt(place, undefined);
    if (!this.mixError) return asMaps;
    this.mixError = undefined;
    return AS_JSON;
  }

  /** The target's fields come first. Keys match them whatever their case. */
  private structsAt(place: Place, keys: ReadonlySet<string>, { fields }: StructType): Form {
    const spellings = new Map(fields.map(({ name }): [string, string[]] => [name.toLowerCase(), []]));
    for (const key of keys) {
      if (!key.isWellFormed()) throw this.blame(place, 0, `or a later one has a key that is ${flawOf(key)}`);
      spellings.set(key.toLowerCase(), [...(spellings.get(key.toLowerCase()) ?? []), key]);
    }
    const columns = [...spellings.values()].map((own, position) => {
      const name = fields[position]?.name ?? own[0];
      const takers = own.map(takerOf);
      const givenIn = (object: never): unknown[] =>
        takers.map((take) => take(object)).filter((part) => part !== undefined);
      const twice = own.length > 1 && find(place, (object) => givenIn(object).length > 1);
      if (twice) throw this.blame(place, twice.row, `has the field "${name}" twice`);
      const take = own.length === 1 ? takers[0] : (object: never): unknown => givenIn(object)[0];
      return { name, form: this.fieldAt(place, `.${name}`, take, fields[position]?.type) };
    });
    const type = structOf(columns.map(({ name, form }) => ({ name, type: form.type })));
    return { type, parts: columns.map(({ form }) => form) };
  }
}
