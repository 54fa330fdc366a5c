// What the engine must know of a type. The forms are plain tags where a higher layer does the work, and each such layer
// looks a tag up exhaustively, so a new form does not compile until it is handled.

import type * as Arrow from 'apache-arrow';
import type { Physical, TextSyntax } from '../bindings/generated.js';
import type { Value } from './value.js';

/**
 * Types of one family share their arithmetic and their casts. A `rescaledTimestamp` counts another unit than
 * microseconds, and becomes a TIMESTAMP to be computed with.
 */
export type Family =
  | 'null'
  | 'boolean'
  | 'integer'
  | 'decimal'
  | 'floating'
  | 'text'
  | 'json'
  | 'bytes'
  | 'bits'
  | 'date'
  | 'time'
  | 'zonedTime'
  | 'timestamp'
  | 'rescaledTimestamp'
  | 'interval'
  | 'enum'
  | 'uuid'
  | 'list'
  | 'map'
  | 'struct';

/** A type as its traits see it. A DECIMAL has digits, an ENUM labels, and a nested type an element or fields. */
export interface TypeArguments {
  readonly name: string;
  readonly precision?: number;
  readonly scale?: number;
  readonly labels?: readonly string[];
  readonly element?: TypeArguments;
  readonly size?: number;
  readonly fields?: readonly { readonly name: string; readonly type: TypeArguments }[];
}

/** Through these functions, the traits of a nested type reach the traits of its parts. */
export type TextOfType = (type: TypeArguments) => string;
export type TextOfValue = (type: TypeArguments, value: Value) => string;

export interface ArrowForm {
  /** `parts` has the fields of a nested type's parts. */
  type(arrow: typeof Arrow, type: TypeArguments, parts: Arrow.Field[]): Arrow.DataType;
  /** The name of the extension type that marks its fields. */
  readonly extension?: string;
  /** How a vector becomes Arrow's buffers. A number is the width of an integer or a double, and `text` prints the values. */
  readonly packing:
    | 1
    | 2
    | 4
    | 8
    | 16
    | 'bits'
    | 'float32'
    | 'interval'
    | 'bytes'
    | 'text'
    | 'list'
    | 'array'
    | 'struct';
}

/** A column of a Parquet file. The names are those of Parquet's `SchemaElement`. */
export interface ParquetElement {
  readonly type: 'BOOLEAN' | 'INT32' | 'INT64' | 'FLOAT' | 'DOUBLE' | 'BYTE_ARRAY' | 'FIXED_LEN_BYTE_ARRAY';
  readonly type_length?: number;
  readonly converted_type?: string;
  readonly logical_type?: { readonly type: string } & Record<string, unknown>;
  readonly precision?: number;
  readonly scale?: number;
}

export interface ParquetForm {
  readonly element: ParquetElement;
  /** What is written for a value: itself, its `bytes`, its `text`, or what a function gives, unless that is nothing. */
  readonly encode: 'value' | 'bytes' | 'text' | ((value: never) => unknown);
}

/** What `rows` gives. A `string` is held as one, and `text` is printed. */
export type JsForm =
  'boolean' | 'int32' | 'int64' | 'decimal' | 'double' | 'string' | 'text' | 'bytes' | 'date' | 'nested';

export interface TypeTraits<Name extends string> {
  /** The words that declare it, with a space between each two. */
  readonly spellings: string;
  /** How it is shown, where that is not its name. */
  readonly text?: (type: TypeArguments, textOf: TextOfType, quote: (name: string) => string) => string;
  /**
   * The ids that the system views show: DuckDB's number for the type, and PostgreSQL's name and number where that has
   * the type.
   */
  readonly ids: readonly [id: number, pgName?: string, pgOid?: number];
  readonly family: Family;
  readonly physical: Physical | ((type: TypeArguments) => Physical);
  /** How many bits an integer has with its sign, or a floating number in its significand. */
  readonly bits?: number;
  /** How many digits of a second a timestamp has, where that is not 6. */
  readonly fractionDigits?: number;
  /** Whether a timestamp is an instant, which the session's zone shows, and not a reading of any clock. */
  readonly isZoned?: boolean;
  /** The types that its values stand in for without an explicit cast. */
  readonly widensTo: readonly Name[];
  /**
   * This is null where equal values are the same. Otherwise it gives what equal values, such as 0.0 and -0.0, have in
   * common. A nested type's values are equal when their parts are.
   */
  readonly equalityKey: ((value: never) => Value) | null;
  /** The cast to VARCHAR. */
  readonly print: (value: never, type: TypeArguments, textOf: TextOfValue) => string;
  /**
   * The cast from VARCHAR: a syntax that the kernels read, or a function that gives nothing for bad text. The text
   * of a nested type is split into parts, which are then cast.
   */
  readonly parse: TextSyntax | 'parts' | ((text: string, type: TypeArguments) => Value | undefined);
  readonly arrow: ArrowForm;
  /** The forms that it can take in a file, the best first. The last holds every value. */
  readonly parquet: (type: TypeArguments) => readonly ParquetForm[];
  readonly js: JsForm;
}
