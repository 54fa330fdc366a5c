import { Quoting } from '../../bindings/generated.js';
import { isBoolean, isJson, isNested, isNumeric, type SqlType } from '../../types/sql-type.js';
import type { FormatWriter, WriteRequest } from './format-writer.js';
import { type FieldStyle, rowText } from './row-text.js';

function keyOf(name: string): string {
  return JSON.stringify(name).replace(/\p{Cc}/gu, (control) => `\\u00${control.charCodeAt(0).toString(16)}`);
}

function quotingOf(type: SqlType): Quoting {
  if (isNested(type) || isJson(type)) return Quoting.Json;
  return isNumeric(type) || isBoolean(type) ? Quoting.JsonLiteral : Quoting.JsonString;
}

/** One object a line. In an array each row starts with the comma that ends the line before. */
export function jsonWriter({ columns, options }: WriteRequest): FormatWriter {
  const isArray = options.flag('array');
  const styles = columns.map(
    ({ name, type }, position): FieldStyle => ({
      prefix: `${position > 0 ? ',' : isArray ? ',\n{' : '{'}${keyOf(name)}:`,
      nullText: 'null',
      quoting: quotingOf(type),
    }),
  );
  let hasRows = false;
  return {
    append(chunk, scratch) {
      const bytes = rowText(chunk, styles, isArray ? '}' : '}\n', scratch);
      if (isArray && !hasRows) bytes[0] = '['.charCodeAt(0);
      hasRows ||= chunk.rowCount > 0;
      return [bytes];
    },
    finish: () => (isArray ? [new TextEncoder().encode(hasRows ? '\n]\n' : '[]\n')] : []),
  };
}
