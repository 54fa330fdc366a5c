import { BIGINT, type Column, DATE, VARCHAR } from '../../types/sql-type.js';
import type { Value } from '../../types/value.js';
import { MS_PER_DAY } from '../js-values.js';

/** A column that is not in the files, with its value for each of them. */
export interface PathColumn extends Column {
  readonly values: readonly Value[];
}

const NULL_TEXTS = ['NULL', '__HIVE_DEFAULT_PARTITION__'];

function unescaped(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    // It is a plain percent sign.
    return text;
  }
}

function partitionsOf(path: string): Map<string, string | null> {
  return new Map(
    Array.from(path.matchAll(/(?<=^|[/\\])([^/\\=]+)=([^/\\=]*)[/\\]/g), ([, key, text]) => [
      unescaped(key),
      NULL_TEXTS.includes(text) ? null : unescaped(text),
    ]),
  );
}

function isDay(text: string): boolean {
  return new Date(text).toJSON()?.slice(0, 10) === text;
}

/** A type is chosen only if it gives back the same text, so `01` stays as it is. */
function columnOf(name: string, texts: readonly (string | null)[]): PathColumn {
  const given = texts.filter((text) => text !== null);
  const valuesOf = (convert: (text: string) => Value): Value[] => texts.map((text) => text && convert(text));
  if (given.every((text) => /^(0|-?[1-9]\d{0,17})$/.test(text)))
    return { name, type: BIGINT, values: valuesOf(BigInt) };
  if (given.every(isDay)) return { name, type: DATE, values: valuesOf((text) => Date.parse(text) / MS_PER_DAY) };
  return { name, type: VARCHAR, values: texts };
}

/** Hive's folders, such as `year=2024/`, hold what its files leave out. Each key that all the paths have is a column. */
export function partitionColumns(paths: readonly string[]): PathColumn[] {
  const partitions = paths.map(partitionsOf);
  const keys = [...partitions[0].keys()].filter((key) => partitions.every((own) => own.has(key)));
  return keys.sort().map((key) =>
    columnOf(
      key,
      partitions.map((own) => own.get(key) ?? null),
    ),
  );
}
