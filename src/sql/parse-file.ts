import type { FileOption, FilePath, FileReference, Name } from './ast.js';
import { isLabel, wordSet } from './keywords.js';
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

/** A function with such a name takes paths and options. The catalog says whether it exists, and what it reads. */
export const READ_FUNCTION: RegExp = /^(read_(csv|(nd)?json|parquet|arrow|xlsx)(_objects)?(_auto)?|parquet_scan)$/i;

const WRITTEN = wordSet('string number parameter TRUE FALSE ON , : -');

export function seesReadFunction(parser: ParseContext): boolean {
  const { kind, key, text } = parser.token;
  return READ_FUNCTION.test(kind === 'name' ? text : key) && parser.peek(1).key === '(';
}

export function parseBracketed<Item>(parser: ParseContext, close: string, parseItem: () => Item): Item[] {
  const items: Item[] = [];
  while (!parser.accept(close)) {
    items.push(parseItem());
    if (!parser.sees(close)) parser.expect(',');
  }
  return items;
}

function parsePath(parser: ParseContext): FilePath {
  const { kind, at } = parser.token;
  const parameter = kind === 'parameter' ? parser.parameter() : undefined;
  if (parameter?.kind === 'parameter') return { parameter: parameter.index };
  const path = parseConstant(parser, 'a path');
  if (typeof path !== 'string') throw parser.error('BINDER', 'The path of a file must be a string.', at);
  return path;
}

/** Whether a literal, or a list or a struct of some, is the whole argument that begins here. */
function seesWrittenValue(parser: ParseContext): boolean {
  for (let ahead = 0, depth = 0; ; ahead++) {
    const { key } = parser.peek(ahead);
    if (depth === 0 && (key === ',' || key === ')')) return true;
    if (key === '[' || key === '{') depth++;
    else if (key === ']' || key === '}') depth--;
    else if (!WRITTEN.has(key) && !(depth > 0 && parser.peek(ahead + 1).key === ':')) return key === 'end';
  }
}

function parseOptionValue(parser: ParseContext): FileOption['value'] {
  const constant = (): string | number | boolean => parseConstant(parser, 'an option');
  if (parser.accept('[')) return parseBracketed(parser, ']', constant);
  if (!parser.accept('{')) return constant();
  return {
    entries: parseBracketed(parser, '}', () => {
      const key = parser.sees('string') ? parser.string() : parser.label().text;
      parser.expect(':');
      return [key, constant()];
    }),
  };
}

export function parseReadFunction(parser: ParseContext): FileReference {
  const { text, at } = parser.next();
  parser.functionNames.add(text.toLowerCase());
  parser.expect('(');
  const computedPaths = seesWrittenValue(parser) ? undefined : parser.expression();
  const paths = computedPaths
    ? []
    : parser.accept('[')
      ? parseBracketed(parser, ']', () => parsePath(parser))
      : [parsePath(parser)];
  if (paths.length === 0 && !computedPaths) throw parser.error('BINDER', 'The list of files is empty.', at);
  const options: FileOption[] = [];
  while (parser.accept(',') && !parser.sees(')')) {
    const name = parseOptionName(parser);
    if (!parser.accept(':=') && !parser.accept('=>')) parser.expect('=');
    const isWritten = seesWrittenValue(parser) && !parser.sees('parameter');
    options.push(
      isWritten ? { name, value: parseOptionValue(parser) } : { name, value: '', computed: parser.expression() },
    );
  }
  parser.expect(')');
  rejectRepeats(parser, options);
  return { paths, computedPaths, reader: { text, at }, options, at };
}

/** The part of `COPY` after `FROM` or `TO`. */
export function parseCopyFile(parser: ParseContext): FileReference {
  const { kind, at } = parser.token;
  if (kind === 'word' || parser.sees('(')) throw parser.unsupported('a path that is not a string');
  const path = kind === 'parameter' ? parsePath(parser) : kind === 'name' ? parser.next().text : parser.string();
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
    paths: [path],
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
  if (name.text === 'partition_by' && !parser.sees('[')) {
    const column = (): string => (parser.sees('string') ? parser.string() : parser.label().text);
    return { name, value: parser.sees('(') ? parser.parenthesizedList(column) : [column()] };
  }
  return { name, value: parseOptionValue(parser) };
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
