import type { FileOption, FileReference, Name } from './ast.js';
import { isLabel } from './keywords.js';
import type { ParseContext } from './parse-context.js';

/** A string, a number, a boolean, or a bare word, which is a string. */
export function parseConstant(parser: ParseContext, what: string): string | number | boolean {
  const { key, at } = parser.token;
  if (key === 'ON') return parser.next().text;
  const value = parser.expression();
  if (value.kind === 'string' || value.kind === 'boolean') return value.value;
  if (value.kind === 'number') return Number(value.text);
  if (value.kind === 'column' && !value.table) return value.name.text;
  throw parser.unsupported(`${what} that is not a plain string, number or boolean`, at);
}

export function parseReadCsv(parser: ParseContext): FileReference {
  const { at } = parser.next();
  parser.expect('(');
  const pathAt = parser.token.at;
  const path = parseConstant(parser, 'a path');
  if (typeof path !== 'string') throw parser.error('BINDER', 'The path of a file must be a string.', pathAt);
  const options: FileOption[] = [];
  while (parser.accept(',') && !parser.sees(')')) {
    const name = parseOptionName(parser);
    if (!parser.accept(':=') && !parser.accept('=>')) parser.expect('=');
    options.push({ name, value: parseConstant(parser, 'an option') });
  }
  parser.expect(')');
  rejectRepeats(parser, options);
  return { path, format: 'csv', options, at };
}

/** The part of `COPY` after `FROM`. */
export function parseCopySource(parser: ParseContext): FileReference {
  const { kind, at } = parser.token;
  if (kind === 'parameter' || kind === 'word' || parser.sees('('))
    throw parser.unsupported('a path that is not a string');
  const path = kind === 'name' ? parser.next().text : parser.string();
  const hasOptions = parser.accept('WITH') || parser.sees('(');
  if (parser.sees('WHERE')) throw parser.unsupported('COPY with WHERE');
  if (parser.token.kind === 'word') throw parser.unsupported('COPY options without parentheses');
  const options = hasOptions ? parser.parenthesizedList(() => parseCopyOption(parser)) : [];
  rejectRepeats(parser, options);
  const format = options.find(({ name }) => name.text === 'format');
  if (format && typeof format.value !== 'string') {
    throw parser.error('SYNTAX', 'Expected the name of a format after FORMAT.', format.name.at);
  }
  return {
    path,
    format: format?.value.toString().toLowerCase(),
    options: options.filter((option) => option !== format),
    at,
  };
}

function parseCopyOption(parser: ParseContext): FileOption {
  const name = parseOptionName(parser);
  if (parser.sees(',') || parser.sees(')')) return { name, value: true };
  if (parser.sees('*')) throw parser.unsupported('* as an option');
  parser.accept('=');
  return { name, value: parseConstant(parser, 'an option') };
}

function parseOptionName(parser: ParseContext): Name {
  const { text, at } = parser.name('the name of an option', isLabel);
  return { text: text.toLowerCase(), at };
}

function rejectRepeats(parser: ParseContext, options: FileOption[]): void {
  const seen = new Set<string>();
  for (const { name } of options) {
    if (seen.has(name.text)) throw parser.error('BINDER', `The option "${name.text}" is given twice.`, name.at);
    seen.add(name.text);
  }
}
