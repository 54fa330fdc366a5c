import { MorselError } from 'morseldb';

export type OptionValue = string | number | boolean;
export type ReadOptions = ReadonlyMap<string, OptionValue>;

export interface FileQuery {
  readonly sql: string;
  readonly parameters: OptionValue[];
}

/** The options that are offered when an error names them, each with values to add to those in the message. */
const OFFERED: Readonly<Record<string, readonly OptionValue[]>> = {
  encoding: [
    'windows-1252',
    'utf-16',
    'utf-16be',
    'windows-1250',
    'windows-1251',
    'shift_jis',
    'gbk',
    'big5',
    'euc-kr',
    'macintosh',
  ],
  dateformat: [],
  decimal_separator: [],
  header: [true, false],
  escape: [],
  null_padding: [],
  ignore_errors: [],
  delim: [',', ';', '\t', '|'],
  quote: ['', "'"],
  skip: [1, 2, 3, 4, 5],
  records: [],
  format: [],
  allow_unfinished: [],
};

const READERS: readonly (readonly [RegExp, string])[] = [
  [/\.(json|jsonl|ndjson)(\.gz)?$/i, 'read_json'],
  [/\.(arrows?|feather|ipc|stream)(\.gz)?$/i, 'read_arrow'],
  [/\.xls[xm]$/i, 'read_xlsx'],
];

/** For a file that is not UTF-8. UTF-16 starts with a byte order mark, or mostly with a character that has a zero byte. */
export async function likelyEncoding(file: Blob): Promise<string> {
  const [first, second] = new Uint8Array(await file.slice(0, 2).arrayBuffer());
  if (second === 0 || (first === 0xff && second === 0xfe)) return 'utf-16';
  return first === 0 || (first === 0xfe && second === 0xff) ? 'utf-16be' : 'windows-1252';
}

/** The options that a reader's error names, with the values to choose from. */
export function optionsNamedBy(error: unknown): Map<string, OptionValue[]> {
  const named = new Map<string, OptionValue[]>();
  if (!(error instanceof MorselError)) return named;
  // What stands in double quotes comes from the file.
  const message = error.message.replace(/"(?:[^"\\]|\\.)*"/g, '');
  for (const [name, usual] of Object.entries(OFFERED)) {
    const given = [...message.matchAll(new RegExp(`\\b${name} = (?:'([^']*)'|(true|false))`, 'g'))];
    const values = given.map(([, text, flag]) => text ?? flag === 'true');
    const isListed = usual.length > 0 && new RegExp(`\\b${name}\\b.* if the file was misjudged`).test(message);
    if (values.length > 0 || isListed) named.set(name, [...new Set([...values, ...usual])]);
  }
  return named;
}

/** A query for the rows of a registered file. */
export function fileQuery(file: string, options: ReadOptions): FileQuery {
  if (options.size === 0) return { sql: `FROM '${file.replaceAll("'", "''")}'`, parameters: [] };
  const reader = READERS.find(([extension]) => extension.test(file))?.[1] ?? 'read_csv';
  const named = [...options.keys()].map((name) => `, ${name} = ?`).join('');
  return { sql: `FROM ${reader}(?${named})`, parameters: [file, ...options.values()] };
}
