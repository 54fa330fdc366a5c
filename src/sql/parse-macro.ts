import type { DeclaredType, MacroOverload, MacroParameter } from './ast.js';
import type { ParseContext } from './parse-context.js';
import { parseType } from './parse-type.js';

const AFTER_NAME = [',', ')', ':=', '=>'];

function parseParameters(parser: ParseContext): MacroParameter<DeclaredType>[] {
  if (parser.accept('(', ')')) return [];
  let hasDefaults = false;
  return parser.parenthesizedList(() => {
    const name = parser.name('a parameter name');
    const type = AFTER_NAME.includes(parser.token.key) ? undefined : parseType(parser);
    const hasDefault = parser.accept(':=') || parser.accept('=>');
    if (hasDefaults && !hasDefault) throw parser.expected('a default, as the parameter before it has');
    hasDefaults = hasDefault;
    return { name, type, default: hasDefault ? parser.expression() : undefined };
  });
}

/** What follows the name in `CREATE MACRO`. */
export function parseMacro(parser: ParseContext): {
  isTable: boolean;
  overloads: MacroOverload<DeclaredType>[];
  text: string;
} {
  const { at } = parser.token;
  let isTable: boolean | undefined;
  const overloads = parser.list((): MacroOverload<DeclaredType> => {
    const parameters = parseParameters(parser);
    parser.expect('AS');
    isTable ??= parser.sees('TABLE');
    if (isTable) parser.expect('TABLE');
    const start = parser.token.at;
    return { parameters, body: isTable ? parser.query() : parser.expression(), text: parser.textFrom(start) };
  });
  if (parser.parameterCount > 0) throw parser.error('BINDER', 'A macro cannot hold "?" or "$1".', at);
  // A macro's files are opened only when it is used.
  parser.files = [];
  return { isTable: isTable === true, overloads, text: parser.textFrom(at) };
}
