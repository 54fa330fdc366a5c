import { BIGINT, type Column, DATE, type SqlType, VARCHAR } from '../../types/sql-type.js';

/** A folder of Hive's, such as `year=2024/`, which holds what the files in it may leave out. */
export interface Partition {
  readonly name: string;
  readonly text: string | null;
  /** Whether the path has the word NULL, without an escape in it. */
  readonly saysNull?: boolean;
}

/** The keys are the names of the partition columns, in lower case. */
export type Partitions = ReadonlyMap<string, Partition>;

const NULL_TEXT = '__HIVE_DEFAULT_PARTITION__';

function escapeOf(character: string): string {
  return `%${character.charCodeAt(0).toString(16).toUpperCase().padStart(2, '0')}`;
}

/** The name of a partition's folder. A text that could be taken for NULL has its first character escaped. */
export function folderOf({ name, text }: Partition): string {
  // DuckDB reads no escapes in a key, so a key gets only the escapes that a path needs.
  const key = name.replace(/[/\\=%:*?"<>|[\]\p{Cc}]/gu, (mark) => (mark < '\x80' ? escapeOf(mark) : mark));
  if (text === null) return `${key}=${NULL_TEXT}`;
  const value = encodeURIComponent(text).replace(/[!'()*]/g, escapeOf);
  return `${key}=${text === 'NULL' || text === NULL_TEXT ? escapeOf(text) + text.slice(1) : value}`;
}

function unescaped(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    // The percent sign starts no escape, so it stands for itself.
    return text;
  }
}

function partitionsIn(path: string): Partitions {
  return new Map(
    Array.from(path.matchAll(/(?<=^|[/\\])([^/\\=]+)=([^/\\=]*)[/\\]/g), ([, key, text]) => [
      unescaped(key).toLowerCase(),
      { name: unescaped(key), text: text === NULL_TEXT ? null : unescaped(text), saysNull: text === 'NULL' },
    ]),
  );
}

function isDay(text: string): boolean {
  return new Date(text).toJSON()?.slice(0, 10) === text;
}

/** A type is chosen only if it gives back the same text, so `01` stays as it is. */
function typeOf(texts: readonly string[]): SqlType {
  if (texts.every((text) => /^(0|-?[1-9]\d{0,17})$/.test(text))) return BIGINT;
  return texts.every(isDay) ? DATE : VARCHAR;
}

/** The word NULL stands for NULL, as some writers have it, except among other words. */
export function partitionsOf(paths: readonly string[]): Partitions[] {
  const all = paths.map(partitionsIn);
  const isWord = (text: string | null): boolean =>
    text !== null && text !== 'NULL' && /^\D/.test(text) && Number.isNaN(Number(text));
  const wordKeys = new Set(all.flatMap((own) => [...own].flatMap(([key, { text }]) => (isWord(text) ? key : []))));
  return all.map(
    (own) =>
      new Map(
        Array.from(own, ([key, { name, text, saysNull }]) => [
          key,
          { name, text: saysNull && !wordKeys.has(key) ? null : text },
        ]),
      ),
  );
}

/** Each key that all the paths have is a column. */
export function partitionColumns(paths: readonly Partitions[]): Column[] {
  const shared = [...paths[0]].filter(([key]) => paths.every((own) => own.has(key)));
  return shared
    .map(([key, { name }]) => ({ name, type: typeOf(paths.flatMap((own) => own.get(key)?.text ?? [])) }))
    .sort((left, right) => (left.name < right.name ? -1 : 1));
}
